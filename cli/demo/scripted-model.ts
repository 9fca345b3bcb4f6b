import { type Listening, listen } from '../../api/listen.ts';

export interface ScriptedReply {
  /** Text that the request must hold. It keeps the script honest: the Coder may act on a lesson only if it was given one. */
  expects?: string;
  say?: string;
  calls: [tool: string, args: object][];
}

/** An OpenAI-compatible endpoint on loopback that gives `script`'s replies in order. */
export function serveScript(script: ScriptedReply[]): Promise<Listening> {
  const replies = script.entries();

  async function answer(request: Request): Promise<Response> {
    const [index, reply] = replies.next().value ?? [];
    const body = await request.text();
    if (!reply || !body.includes(reply.expects ?? '')) {
      const message = reply ? `The script expected a request that holds "${reply.expects}".` : 'The script has ended.';
      return Response.json({ error: { message } }, { status: 400 });
    }

    const calls = reply.calls.map(([name, args], i) => ({
      id: `call_${index}_${i}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }));
    const message = { role: 'assistant', content: reply.say ?? '', tool_calls: calls };
    return Response.json({ choices: [{ index: 0, finish_reason: 'tool_calls', message }] });
  }

  return listen(answer, { hostname: '127.0.0.1', port: 0 });
}
