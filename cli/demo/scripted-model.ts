import { type Listening, listen } from '../../api/listen.ts';

export interface ScriptedReply {
  /** Text that the request must hold. It keeps the script honest: the Coder may act on a lesson only if it was given one. */
  expects?: string;
  say?: string;
  calls: [tool: string, args: object][];
}

/** An OpenAI-compatible endpoint on loopback that gives `script`'s replies in order. */
export function serveScript(script: ScriptedReply[]): Promise<Listening> {
  let played = 0;

  async function answer(request: Request): Promise<Response> {
    const body = await request.text();
    const reply = script[played];
    // The script stays where it is, so that a request of the user's own does not spoil the one that is due.
    if (!reply || !body.includes(reply.expects ?? '')) {
      const message =
        "The demo's script has no reply to this. For requests of your own, use `burnish demo --serve --live`";
      return Response.json({ error: { message } }, { status: 400 });
    }
    played++;

    const calls = reply.calls.map(([name, args], i) => ({
      id: `call_${played}_${i}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }));
    const message = { role: 'assistant', content: reply.say ?? '', tool_calls: calls };
    return Response.json({ choices: [{ index: 0, finish_reason: 'tool_calls', message }] });
  }

  return listen(answer, { hostname: '127.0.0.1', port: 0 });
}
