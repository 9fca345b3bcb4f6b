// One episode, as a trainer plays it.
import type { Calls, Opening, StepResult } from '../../features/episodes/shapes.ts';
import { type BenchServer, TOKEN } from '../server.ts';

export type Played = Awaited<ReturnType<typeof openEpisode>>;

export async function timed<T>(work: () => Promise<T>): Promise<[number, T]> {
  const startedAt = performance.now();
  const result = await work();
  return [performance.now() - startedAt, result];
}

export async function openEpisode(server: BenchServer, task: string) {
  const opened = await server.send('/v1/episodes', { task });
  const { id, messages } = (await opened.json()) as Opening & { id: string };
  const step = async (calls: Calls) =>
    (await (await server.send(`/v1/episodes/${id}/step`, { calls })).json()) as StepResult;
  const call = async (name: string, given: object) => (await step([{ name, arguments: given }])).results[0]?.content;

  return {
    briefing: messages.map(({ content }) => content).join('\n'),
    call,
    run: async (command: string) => (await call('run', { command })) ?? '',
    finish: (noChange = false) => step([{ name: 'finish', arguments: { summary: 'Mend the fault', noChange } }]),
    end: () =>
      fetch(`${server.url}/v1/episodes/${id}`, { method: 'DELETE', headers: { authorization: `Bearer ${TOKEN}` } }),
  };
}
