const TRACING_SWITCHES = ['LANGSMITH_TRACING', 'LANGSMITH_TRACING_V2', 'LANGCHAIN_TRACING', 'LANGCHAIN_TRACING_V2'];

/** LangChain uploads every prompt to LangSmith when one of these is set, as it may be for some other project. */
export function keepTracesLocal(): void {
  if (process.env.BURNISH_LANGSMITH === 'true') return;
  for (const name of TRACING_SWITCHES) delete process.env[name];
}
