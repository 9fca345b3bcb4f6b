import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Launched, launch } from '../server.ts';

export type Server = ReturnType<typeof superviseServer>;

/** Keeps one `burnish serve` going on the data in `folder`. */
export function superviseServer(options: { folder: string; modelUrl: string; concurrency: number }) {
  const { folder, modelUrl, concurrency } = options;
  // Every command inherits the PATH, so this entry marks all that the server starts, and nothing else.
  const mark = path.join(folder, 'mark');
  const env = {
    PATH: `${process.env.PATH}:${mark}`,
    HOME: path.join(folder, 'user'),
    TMPDIR: path.join(folder, 'tmp'),
    BURNISH_MODEL: 'openai:scripted',
    OPENAI_BASE_URL: modelUrl,
    OPENAI_API_KEY: 'key-of-the-chaos-benchmark',
  };
  const [home, roots] = [path.join(folder, 'data'), [path.join(folder, 'repo')]];
  const surprises: string[] = [];
  let url: string | undefined;

  function start(): Launched {
    const launched = launch({ home, roots, flags: ['--concurrency', String(concurrency)], env, stderr: 'inherit' });
    const { child, listening } = launched;
    void listening.then((announcement) => {
      if (!child.killed) url = announcement.url;
    });
    child.on('exit', (code, signal) => {
      if (!child.killed) surprises.push(`The server exited by itself, with ${signal ?? code}.`);
    });
    return launched;
  }

  let current = start();

  function stop(signal: NodeJS.Signals): Promise<number | null> {
    url = undefined;
    current.child.kill(signal);
    return current.exited;
  }

  return {
    surprises,
    stop,

    /** Undefined while it is not listening. */
    url: () => url,

    async killAndRestart(): Promise<void> {
      await stop('SIGKILL');
      current = start();
    },

    /** Ends the processes that have outlived the server, and names them. Finds none without /proc. */
    async endSurvivors(): Promise<string[]> {
      await sleep(500);
      const pids = process.platform === 'linux' ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
      return pids.flatMap((pid) => {
        try {
          if (!readFileSync(`/proc/${pid}/environ`, 'utf8').includes(mark)) return [];
          const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
          process.kill(Number(pid), 'SIGKILL');
          return [command];
        } catch {
          // It has ended, or is another user's.
          return [];
        }
      });
    },
  };
}
