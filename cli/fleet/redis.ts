import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { Problem } from '../../config/problem.ts';
import { until } from '../../config/wait.ts';
import { findProgram } from '../../workspace/shell/find-program.ts';
import { startTethered } from './tethered.ts';

export interface LocalRedis {
  url: string;
  stop(): Promise<void>;
}

/** It opens no port, and saves nothing. Its socket is in a folder that only this user can enter, and that the sandbox hides. */
export async function startLocalRedis(env: NodeJS.ProcessEnv): Promise<LocalRedis> {
  const program = findProgram('valkey-server', env) ?? findProgram('redis-server', env);
  if (!program) {
    throw new Problem(
      'unavailable',
      'A fleet needs valkey-server or redis-server on the PATH. Install one (`apt-get install redis-server`, or ' +
        '`brew install valkey`), or set BURNISH_REDIS_URL to a server that is running.',
    );
  }
  const folder = await mkdtemp(path.join(tmpdir(), 'burnish-'));
  const socket = path.join(folder, 'redis');
  const settings = ['--port', '0', '--unixsocket', socket, '--dir', folder, '--save', '', '--loglevel', 'warning'];
  const server = startTethered([program, ...settings], { env: { PATH: env.PATH }, folder });
  const log = Promise.all([text(server.stdout), text(server.stderr)]);

  async function stop(): Promise<void> {
    server.signal('SIGTERM');
    await server.ended;
    await rm(folder, { recursive: true, force: true });
  }

  const ended = new AbortController();
  void server.ended.then(() => ended.abort());
  if (await until(() => existsSync(socket), { signal: ended.signal, everyMs: 10 }))
    return { url: `unix://${socket}`, stop };
  await stop();
  throw new Problem(
    'unavailable',
    `${program} did not start. Mend that, or set BURNISH_REDIS_URL to a server that is running.\n${(await log).join('').trim()}`,
  );
}
