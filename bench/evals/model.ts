import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Call, type ChatRequest, OTHER_AGENTS, stream } from '../coder/scripted-model.ts';
import { FOUND } from './coders.ts';

export interface Script {
  prompt: string;
  calls: Call[];
}

const FINISH: Call = ['finish', { summary: 'Make the change' }];

/** An endpoint on loopback that plays the script whose prompt a request holds, and then finishes. */
export async function playScripts(scripts: Script[]) {
  // One prompt may be the start of another.
  const longestFirst = scripts.toSorted((a, b) => b.prompt.length - a.prompt.length);
  const [played, found] = [new Set<Script>(), new Set<Script>()];

  const server = createServer(async (request, response) => {
    const { tools = [], messages } = (await json(request)) as ChatRequest;
    const textOf = (role: string) => messages.flatMap((message) => (message.role === role && message.content) || []);
    const other = OTHER_AGENTS.find(([name]) => tools.some((tool) => tool.function.name === name));
    const script = longestFirst.find(({ prompt }) => textOf('user').some((text) => text.includes(prompt)));
    if (other || !script) return stream(response, other, 0);

    const step = messages.filter(({ role }) => role === 'assistant').length;
    if (step >= script.calls.length) played.add(script);
    if (textOf('tool').some((text) => text.split('\n').includes(FOUND))) found.add(script);
    return stream(response, script.calls[step] ?? FINISH, 0, '');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, played, found };
}
