// For the tests that were written for one machine: a server is a coordinator and a worker, which end together.
import { servers, startServer } from '../support/burnish.ts';
import { startRedis, startWorker } from './support.ts';

servers.start = async (args, place) => {
  if (place.env.BURNISH_REDIS_URL) return startServer(args, place);
  const { url } = await startRedis();
  const env = { ...place.env, BURNISH_REDIS_URL: url };
  const api = await startServer([...args, '--concurrency', '0', '--lock-seconds', '3'], { ...place, env });
  const own = args.flatMap((arg, i) => (['--concurrency', '--drain-seconds'].includes(arg) ? [arg, args[i + 1]] : []));
  const worker = await startWorker(api.url, { ...env, BURNISH_TOKEN: api.token ?? env.BURNISH_TOKEN }, ...own);
  const killServer = api.kill;
  return Object.assign(api, { worker, kill: (signal) => worker.kill(signal).then(() => killServer(signal)) });
};
