import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Problem } from '../../config/problem.ts';
import { paint, progress } from '../output/terminal.ts';
import { startTethered, type Tethered } from './tethered.ts';

interface Options {
  server: string;
  concurrency: number;
  drainSeconds: number;
  env: NodeJS.ProcessEnv;
}

export interface LocalWorker extends Tethered {
  name: string;
  /** Rejects if it ends before it has joined. */
  joined: Promise<void>;
}

/** Starts `burnish worker` as a process of its own, and passes on what it says under its name. */
export function startLocalWorker(name: string, { server, concurrency, drainSeconds, env }: Options): LocalWorker {
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1, 2)];
  const limits = ['--concurrency', String(concurrency), '--drain-seconds', String(drainSeconds)];
  const child = startTethered([...self, 'worker', '--json', '--server', server, '--name', name, ...limits], { env });
  createInterface(child.stderr).on('line', (line) => progress(`${paint('dim', `${name}:`)} ${line}`));

  async function join(): Promise<void> {
    const [answer] = await Promise.race([once(child.stdout, 'data'), child.ended.then(() => [])]);
    const { error }: { error?: string } = answer ? JSON.parse(answer) : { error: `It ended (${await child.ended}).` };
    if (error) throw new Problem('unavailable', `The worker ${name} did not join. ${error}`);
  }

  return { ...child, name, joined: join() };
}
