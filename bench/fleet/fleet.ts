// A real fleet on this machine: Redis, a coordinator that runs nothing itself, and workers with folders of their own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { startLocalRedis } from '../../cli/fleet/redis.ts';
import { serve } from '../server.ts';
import { BURNISH, scratchFolder } from '../support.ts';

export type Fleet = Awaited<ReturnType<typeof startFleet>>;

/** `env` is the coordinator's. */
export async function startFleet(
  repo: string,
  { flags = [], env }: { flags?: string[]; env?: NodeJS.ProcessEnv } = {},
) {
  const home = scratchFolder();
  const redis = await startLocalRedis(process.env);
  const shared = { PATH: process.env.PATH, BURNISH_REDIS_URL: redis.url };
  const server = await serve({
    home,
    roots: [repo],
    flags: ['--concurrency', '0', ...flags],
    env: { ...shared, HOME: scratchFolder(), ...env },
    stderr: 'inherit',
  });
  const create = [...BURNISH.slice(1), 'tokens', 'create', 'bench', '--scope', 'worker', '--json'];
  const made = execFileSync(process.execPath, create, {
    env: { ...shared, BURNISH_HOME: home },
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const { token }: { token: string } = JSON.parse(made);
  const stops = new Set<() => Promise<unknown>>();

  return {
    server,
    token,
    redisUrl: redis.url,

    /** Gives a function that stops it. */
    async addWorker({ concurrency, url = server.url }: { concurrency: number; url?: string }) {
      const command = [...BURNISH.slice(1), 'worker', '--json', '--server', url, '--concurrency', String(concurrency)];
      const child = spawn(process.execPath, command, {
        env: { ...shared, HOME: scratchFolder(), BURNISH_HOME: scratchFolder(), BURNISH_TOKEN: token },
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      process.on('exit', () => child.kill('SIGKILL'));
      const exited = once(child, 'exit');
      const stop = () => {
        child.kill('SIGINT');
        return exited;
      };
      stops.add(stop);
      const [line] = await Promise.race([once(child.stdout, 'data'), exited.then(() => [])]);
      if (!line || JSON.parse(line).error) throw new Error(`A worker did not join. ${line ?? ''}`);
      return stop;
    },

    async stop(): Promise<void> {
      await Promise.all([...stops].map((stop) => stop()));
      await server.stop();
      await redis.stop();
    },
  };
}
