import { joinFleet } from '../../app/fleet.ts';
import { allowBackground } from '../../config/background.ts';
import { keepHeapLean } from '../../config/lean-heap.ts';
import { Problem } from '../../config/problem.ts';
import type { CommonOptions } from '../command.ts';
import { drainOn, exitSoon, nextInterrupt } from '../interruptible.ts';
import { paint, printLine, progress } from '../output/terminal.ts';

interface WorkerOptions extends CommonOptions {
  server: string;
  concurrency: number;
  name?: string;
  drainSeconds: number;
}

export async function worker({ server, concurrency, drainSeconds, ...options }: WorkerOptions): Promise<undefined> {
  keepHeapLean();
  allowBackground();
  const env = { ...process.env };
  // Git's filters inherit the process's own.
  delete process.env.BURNISH_TOKEN;
  delete process.env.BURNISH_REDIS_URL;
  if (!/^https?:$/.test(URL.parse(server)?.protocol ?? '')) {
    throw new Problem('invalid', `"${server}" is no address of a server. Give one like http://burnish.internal:7878.`);
  }
  const token = env.BURNISH_TOKEN?.trim();
  if (!token) {
    throw new Problem(
      'invalid',
      'A worker needs BURNISH_TOKEN. On the coordinator, `burnish tokens create NAME --scope worker` makes one.',
    );
  }

  const interrupted = nextInterrupt();
  const { id, name, home, ...work } = await joinFleet({ server, token, env, concurrency, name: options.name });
  void work.joined.then((repos) => {
    const taken = repos.filter(({ refusal }) => !refusal).map(({ repo }) => repo);
    if (options.json) printLine(JSON.stringify({ name, id, home, repos }));
    else printLine(`${paint('bold', name)} has joined ${server}, and takes ${taken.join(', ') || 'no repository yet'}`);
  });
  try {
    await drainOn(await Promise.race([interrupted, work.refused]), drainSeconds, work.drain);
    progress('Stopping. Jobs under way go on with another worker.');
  } finally {
    await work.stop();
    exitSoon();
  }
  return undefined;
}
