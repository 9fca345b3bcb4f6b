import type { ModelEndpoint } from '../config/models.ts';
import type { ModelReply, ModelRequest } from './model.ts';

const TRACING_SWITCHES = ['LANGSMITH_TRACING', 'LANGSMITH_TRACING_V2', 'LANGCHAIN_TRACING', 'LANGCHAIN_TRACING_V2'];

const mayUpload = () => process.env.BURNISH_LANGSMITH === 'true';

/** LangChain uploads every prompt to LangSmith when one of these is set, as it may be for some other project. */
export function keepTracesLocal(): void {
  if (mayUpload()) return;
  for (const name of TRACING_SWITCHES) delete process.env[name];
}

/** Makes the call, and reports it to LangSmith if the user has asked for that. */
export async function traced(
  endpoint: ModelEndpoint,
  request: ModelRequest,
  call: () => Promise<ModelReply>,
): Promise<ModelReply> {
  if (!mayUpload()) return call();
  const { reportCall } = await import('./langsmith.ts');
  return reportCall(endpoint, request, call);
}
