// The coordinator's users: they submit and follow requests, and look at lists, runs and statistics.
import { setTimeout as sleep } from 'node:timers/promises';
import undici from 'undici';
import type { Run } from '../../../shapes/run.ts';
import { TOKEN } from '../../server.ts';

/** Milliseconds between two requests, whether or not the last has been answered. */
const PROBES = { get: 50, list: 500, stats: 10_000, metrics: 15_000 };
export const KINDS = ['get', 'list', 'submit', 'stream', 'stats', 'metrics'] as const;
export type Kind = (typeof KINDS)[number];

interface Observer {
  onAnswer(kind: Kind, ms: number): void;
  /** With its time since it was stored. */
  onEvent(ms: number): void;
  onFault(error: unknown): void;
}

export function clientsOf(url: string, { onAnswer, onEvent, onFault }: Observer) {
  const pool = new undici.Pool(url, { bodyTimeout: 0 });
  const headers = { authorization: `Bearer ${TOKEN}` };
  const ids: string[] = [];

  async function open(path: string, body?: object) {
    const answer = await pool.request({ path, headers, method: body ? 'POST' : 'GET', body: JSON.stringify(body) });
    if (answer.statusCode >= 300) throw new Error(`${path}: ${await answer.body.text()}`);
    return answer.body;
  }

  /** Timed from when each request was due, so that a hold-up counts in full. */
  async function probe(kind: keyof typeof PROBES, path: () => string): Promise<void> {
    for (let dueAt = performance.now(); ; dueAt += PROBES[kind]) {
      await sleep(Math.max(0, dueAt - performance.now()));
      const from = Math.min(dueAt, performance.now());
      open(path())
        .then((body) => body.arrayBuffer())
        .then(() => onAnswer(kind, performance.now() - from), onFault);
    }
  }

  async function follow(id: string): Promise<void> {
    let askedAt: number | undefined = performance.now();
    let tail = '';
    for await (const chunk of await open(`/v1/requests/${id}/events`)) {
      tail = (tail + chunk).slice(-2000);
      const [, at] = /"at":"([^"]+)"}\nid: \d+\n\n$/.exec(tail.slice(-80)) ?? [];
      if (askedAt) onAnswer('stream', performance.now() - askedAt);
      else if (at) onEvent(Date.now() - Date.parse(at));
      askedAt = undefined;
    }
    if (!tail.includes('"status":"succeeded"')) throw new Error(`Run ${id} did not succeed: ${tail.slice(-300)}`);
  }

  return {
    /** Submits a request, and follows it to its success if asked to. */
    async request(prompt: string, { follows }: { follows: boolean }): Promise<void> {
      const askedAt = performance.now();
      const { id } = (await (await open('/v1/requests', { prompt })).json()) as Run;
      onAnswer('submit', performance.now() - askedAt);
      ids.push(id);
      if (follows) await follow(id);
    },

    /** The runs that have stopped in any way but success. */
    async failures(): Promise<number> {
      const text = await (await open('/metrics')).text();
      const counts = [...text.matchAll(/^burnish_runs\{.*status="(\w+)".*\} (\d+)$/gm)];
      if (counts.length === 0) throw new Error('The metrics count no runs.');
      const failed = counts.filter(([, status = '']) => !['queued', 'running', 'succeeded'].includes(status));
      return failed.reduce((sum, [, , count]) => sum + Number(count), 0);
    },

    startProbes(firstId: string): void {
      ids.push(firstId);
      void probe('get', () => `/v1/requests/${ids[Math.floor(Math.random() * ids.length)]}`);
      void probe('list', () => '/v1/requests');
      void probe('stats', () => '/v1/stats');
      void probe('metrics', () => '/metrics');
    },
  };
}
