import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { Redis } from 'ioredis';
import { expect, onTestFinished } from 'vitest';
import { findProgram } from '../../workspace/shell/find-program.ts';
import { setUp, start, startServer } from '../support/burnish.ts';
import { scratch } from '../support/repository.ts';

export const eventually = (look) => expect.poll(look, { timeout: 60_000 });

/** A real Valkey or Redis, on a socket of its own. */
export async function startRedis() {
  const program = findProgram('valkey-server', process.env) ?? findProgram('redis-server', process.env);
  if (!program) throw new Error('This suite needs valkey-server or redis-server on the PATH.');
  const dir = scratch();
  const socket = path.join(dir, 'redis.sock');
  const child = spawn(program, ['--port', '0', '--unixsocket', socket, '--save', '', '--dir', dir], {
    stdio: 'ignore',
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await eventually(() => existsSync(socket)).toBe(true);
  const client = new Redis(socket).on('error', () => {});
  onTestFinished(() => client.disconnect());
  return { url: `unix://${socket}`, socket, client };
}

/** A worker with a home of its own, and of the coordinator's environment only what is named. */
export async function startWorker(server, env, ...args) {
  const place = { cwd: scratch(), env: { HOME: scratch(), BURNISH_HOME: scratch(), ...env } };
  const { child, exited } = start(['worker', '--server', server, '--json', ...args], place);
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  const failed = exited.then(([code]) => Promise.reject(new Error(`The worker exited with ${code}: ${log}`)));
  const [announcement] = await Promise.race([once(child.stdout, 'data'), failed]);
  return {
    ...JSON.parse(announcement),
    child,
    place,
    log: () => log,
    exited: exited.then(([code]) => code),
    async kill(signal) {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** Stands between a worker and its coordinator, which may come back on another port. */
export async function startRelay(addressNow) {
  const sockets = new Set();
  const relay = { isCut: false, dropsAnswerTo: undefined };
  const server = createServer((near) => {
    if (relay.isCut) return near.destroy();
    const { hostname, port } = new URL(addressNow());
    const far = connect(Number(port), hostname);
    let drops = false;
    near.on('data', (data) => {
      drops ||= relay.dropsAnswerTo?.(String(data)) ?? false;
      far.write(data);
    });
    far.on('data', (data) => (drops ? near.destroy() : near.write(data)));
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => [near.destroy(), far.destroy()]);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    relay.isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => void server.close(cut()));
  return Object.assign(relay, { url: `http://127.0.0.1:${server.address().port}`, cut });
}

/** A coordinator with no keys, that runs nothing. `worker()` adds one that has only what the manual asks for. */
export async function setUpFleet({ base = setUp, ...options } = {}, ...serveArgs) {
  const [world, redis] = await Promise.all([base(options), startRedis()]);
  const { OPENAI_API_KEY, ANTHROPIC_API_KEY, ...env } = world.place.env;
  const place = { ...world.place, env: { ...env, BURNISH_REDIS_URL: redis.url } };
  const { json } = await world.cli('tokens', 'create', 'workers', '--scope', 'worker', '--json');
  const workerEnv = { BURNISH_TOKEN: json.token, BURNISH_REDIS_URL: redis.url, OPENAI_API_KEY, ANTHROPIC_API_KEY };

  const fleet = {
    ...world,
    redis,
    place,
    workerEnv,
    async serve() {
      fleet.api = await startServer(['--concurrency', '0', '--lock-seconds', '3', ...serveArgs], place);
      return fleet.api;
    },
    async worker({ args = [], env = {} } = {}) {
      const relay = await startRelay(() => fleet.api.url);
      return { ...(await startWorker(relay.url, { ...workerEnv, ...env }, ...args)), relay };
    },
  };
  await fleet.serve();
  return fleet;
}
