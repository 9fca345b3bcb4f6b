// A coordinator, Redis and workers, each on a machine of its own.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { Redis } from 'ioredis';
import { until } from '../../../config/wait.ts';
import { BURNISH } from '../../support.ts';
import { flawsOf, leftoversIn } from '../audit.ts';
import { giveUp, type Options } from '../options.ts';
import { defineServer, modelEnv, SERVER, type Target } from '../server.ts';
import { asJson, type Bench, defineService } from '../service.ts';
import { type Fleet, planFaults } from './faults.ts';
import { bootMachine, proveApart, runOn } from './machines.ts';
import { watchResumes } from './resumes.ts';

/** The coordinator's default. */
const LOCK_SECONDS = 15;
/** Short, so that a worker that is told to stop both finishes jobs and hands some back. */
const DRAIN_SECONDS = 2;
/** For ids that Redis offered twice to be passed over, and for the workers to clear up. */
const SETTLING_LOCKS = 4;

export async function startFleet(bench: Bench, options: Options, modelUrl: string): Promise<Target> {
  const { folder, flaws } = bench;
  const program = ['redis-server', 'valkey-server'].find((name) => spawnSync(name, ['--version']).status === 0);
  if (!program) giveUp('--workers needs redis-server or valkey-server on the PATH.');
  const names = Array.from({ length: options.workers }, (_, index) => `worker-${index + 1}`);
  const boot = (name: string) => bootMachine(folder, name);
  const [ofServer, ofRedis, ...ofWorkers] = await Promise.all([boot(SERVER), boot('redis'), ...names.map(boot)]);
  proveApart(folder, [ofServer, ofRedis, ...ofWorkers]);

  // Its usual port is free, since the machine is its own.
  const redisUrl = `redis://${ofRedis.address}:6379`;
  const redisFlags = ['--bind', ofRedis.address, '--protected-mode', 'no', '--save', ''];
  const redis = defineService(bench, {
    name: ofRedis.name,
    command: () => [...ofRedis.within, program, ...redisFlags, '--dir', path.join(folder, ofRedis.name)],
    announcementIn: (output) => output.includes('Ready to accept connections') || undefined,
  });
  redis.start();
  await redis.ready();

  let url: string | undefined;
  const lock = options.lockSeconds ? ['--lock-seconds', String(options.lockSeconds)] : [];
  const server = defineServer(bench, {
    within: ofServer.within,
    flags: () => ['--host', ofServer.address, '--port', url ? new URL(url).port : '0', '--concurrency', '0', ...lock],
    env: { BURNISH_REDIS_URL: redisUrl, BURNISH_MODEL: modelEnv(modelUrl).BURNISH_MODEL },
  });
  server.start();
  await server.ready();
  url = server.announced()?.url ?? giveUp(`The coordinator did not start. See ${path.join(folder, 'log')}.`);

  // Twice the slots that the requests need, so that a lost worker's jobs have somewhere to go.
  const slots = Math.ceil((2 * options.concurrency) / options.workers);
  const flags = ['--json', '--server', url, '--concurrency', String(slots), '--drain-seconds', String(DRAIN_SECONDS)];
  const data = path.join(server.disk, 'data');
  const workers = ofWorkers.map((machine) => {
    const { name, within } = machine;
    const create = ['env', `BURNISH_HOME=${data}`, ...BURNISH, 'tokens', 'create', name, '--scope', 'worker'];
    const service = defineService<{ id: string }>(bench, {
      name,
      command: () => [...within, ...BURNISH, 'worker', '--name', name, ...flags],
      env: { BURNISH_TOKEN: runOn(ofServer, create).trim(), BURNISH_REDIS_URL: redisUrl, ...modelEnv(modelUrl) },
      announcementIn: asJson,
    });
    service.start();
    return { ...service, ...machine };
  });
  await Promise.all(workers.map((worker) => worker.ready()));

  async function withRedis<T>(use: (client: Redis) => Promise<T>): Promise<T> {
    const client = new Redis(redisUrl);
    return use(client).finally(() => client.disconnect());
  }

  const fleet: Fleet = {
    server: { ...server, ...ofServer },
    redis: { ...redis, ...ofRedis },
    workers,
    slots,
    lockMs: 1000 * (options.lockSeconds ?? LOCK_SECONDS),
    struck: new Set(),
    flush: () => withRedis((client) => client.flushall()),
  };
  const resumes = watchResumes(bench, fleet);
  const faults = planFaults(bench, fleet, { ...options, resumes });

  const onWorkers = () =>
    workers.flatMap(({ name, disk }) =>
      flawsOf(leftoversIn(path.join(disk, 'data'), path.join(disk, 'tmp'))).map((flaw) => `On ${name}, ${flaw}`),
    );

  return {
    url: () => server.announced()?.url,
    mostSubmitted: faults.mostSubmitted,
    disturb: faults.inflict,

    async stop() {
      const inRedis = () => withRedis(jobsIn);
      const signal = AbortSignal.timeout(SETTLING_LOCKS * fleet.lockMs);
      await until(async () => flaws.length > 0 || (await inRedis()).length === 0, { signal, everyMs: 500 });
      if (redis.announced()) flaws.push(...flawsOf([['Jobs in Redis', await inRedis(), []]]));
      resumes.end();
      await Promise.all(workers.map((worker) => worker.end()));
      await server.end();
      await redis.stop('SIGKILL');
      flaws.push(...onWorkers());
    },

    report() {
      const counts = faults.counts();
      const made = counts.reduce((sum, [, count]) => sum + count, 0);
      const rows = counts.map(([kind, count]) => ({ Fault: kind, Times: count, ...resumes.figures(kind) }));
      return {
        columns: { Workers: workers.length, Faults: made },
        rows: [...rows, { Fault: 'all', Times: made, ...resumes.figures() }],
      };
    },
  };
}

/** BullMQ keeps each job in a hash that has its data. */
async function jobsIn(client: Redis): Promise<string[]> {
  const jobs: string[] = [];
  for (const key of await client.keys('*')) {
    if ((await client.type(key)) === 'hash' && (await client.hexists(key, 'data'))) jobs.push(key);
  }
  return jobs;
}
