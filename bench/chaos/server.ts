// One `burnish serve` that does all the work, and is killed again and again.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../config/wait.ts';
import { draw } from '../../rewards/maths/draw.ts';
import { TOKEN } from '../server.ts';
import { BURNISH } from '../support.ts';
import type { Options } from './options.ts';
import { asJson, type Bench, defineService } from './service.ts';

/** The name of the server, and so of the folder that has its checkout and data. */
export const SERVER = 'server';
export const LONGEST_DELAY_MS = 2000;
/** Of the kills. The others wait until the server listens, or a slow machine would get most of them in its start. */
const IMPATIENT_SHARE = 0.1;

export interface Progress {
  submitted: number;
  ended: number;
  isGoing(): boolean;
}

/** What takes the requests, and what is done to it meanwhile. */
export interface Target {
  /** Undefined while the server is not listening. */
  url(): string | undefined;
  /** How many requests may have been submitted by now. */
  mostSubmitted(): number;
  disturb(progress: Progress): Promise<void>;
  stop(): Promise<void>;
  /** Its columns of the result, and its own table. */
  report(): { columns: Record<string, string | number>; rows?: Record<string, string | number>[] };
}

export const modelEnv = (url: string) => ({
  BURNISH_MODEL: 'openai:scripted',
  OPENAI_BASE_URL: url,
  OPENAI_API_KEY: 'key-of-the-chaos-benchmark',
});

export function defineServer(bench: Bench, how: { within?: string[]; flags(): string[]; env: NodeJS.ProcessEnv }) {
  const repo = path.join(bench.folder, SERVER, 'repo');
  return defineService<{ url: string }>(bench, {
    name: SERVER,
    command: () => [...(how.within ?? []), ...BURNISH, 'serve', '--json', '--repo', repo, ...how.flags()],
    env: { BURNISH_TOKEN: TOKEN, ...how.env },
    announcementIn: asJson,
  });
}

export function startAlone(bench: Bench, { requests, concurrency, kills, seed }: Options, modelUrl: string): Target {
  const flags = () => ['--port', '0', '--concurrency', String(concurrency)];
  const server = defineServer(bench, { flags, env: modelEnv(modelUrl) });
  let made = 0;
  server.start();

  return {
    url: () => server.announced()?.url,
    mostSubmitted: () => requests,
    stop: server.end,
    report: () => ({ columns: { Kills: made } }),

    /** Each kill waits for a drawn number of runs to end, then for a drawn delay, so a fast machine gets as many as a slow one. */
    async disturb(progress) {
      const marks = Array.from({ length: kills }, (_, kill) => draw(seed, 'mark', kill) * (requests - concurrency));
      for (const mark of marks.sort((a, b) => a - b)) {
        const isPatient = draw(seed, 'patience', made) >= IMPATIENT_SHARE;
        const isDue = () => progress.ended >= mark && (!isPatient || server.announced());
        await until(() => !progress.isGoing() || isDue(), { everyMs: 20 });
        await sleep(draw(seed, 'delay', made) * LONGEST_DELAY_MS);
        if (!progress.isGoing()) return;
        await server.stop('SIGKILL');
        server.start();
        console.error(`Kill ${++made} of ${kills}, with ${progress.ended} of ${requests} runs ended`);
      }
    },
  };
}
