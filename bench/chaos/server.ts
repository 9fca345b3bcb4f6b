import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BURNISH } from '../support.ts';

export const TOKEN = 'token-of-the-chaos-benchmark';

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
    BURNISH_HOME: path.join(folder, 'data'),
    BURNISH_TOKEN: TOKEN,
    BURNISH_MODEL: 'openai:scripted',
    OPENAI_BASE_URL: modelUrl,
    OPENAI_API_KEY: 'key-of-the-chaos-benchmark',
  };
  const [node = '', main = ''] = BURNISH;
  const args = [main, 'serve', '--json', '--port', '0', '--concurrency', String(concurrency)];
  const surprises: string[] = [];
  let url: string | undefined;

  function start() {
    const child = spawn(node, args, { cwd: path.join(folder, 'repo'), env, stdio: ['ignore', 'pipe', 'inherit'] });
    child.stdout.once('data', (announcement: Buffer) => {
      if (!child.killed) url = JSON.parse(announcement.toString()).url;
    });
    child.on('exit', (code, signal) => {
      if (!child.killed) surprises.push(`The server exited by itself, with ${signal ?? code}.`);
    });
    return { child, exited: once(child, 'exit') };
  }

  let current = start();
  process.on('exit', () => current.child.kill('SIGKILL'));

  async function stop(signal: NodeJS.Signals): Promise<number | null> {
    url = undefined;
    current.child.kill(signal);
    return (await current.exited)[0];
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
