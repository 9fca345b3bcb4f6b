import { groupBy } from '../../config/group-by.ts';
import { firstFew, firstOf, plural } from '../../config/words.ts';
import type { Project } from '../../jobs/project.ts';
import type { FleetWorker, QueueDepth } from '../../shapes/fleet.ts';
import { hasFleet } from '../health/workers.ts';
import { type Diagnosis, examine, type Finding } from './finding.ts';

const LISTED_WORKERS = 20;
const LEFT_TO_WORKERS = 'Workers take the runs, so this matters only for what this machine does itself.';

/** `excuse` is for the findings about what a run needs, which is a worker's to have. */
export async function examineFleet({ store, env, repository }: Project) {
  if (!hasFleet(env)) return { findings: [], excuse: (finding: Finding) => finding };
  const workers = await store.workers.list([repository.id]);
  const queue = await store.fleetJobs.depths([repository.id]);
  const isTaken = workers.some(takesJobs);
  return {
    findings: [
      await examine('redis', async () => (await import('./redis.ts')).requireRedis(env)),
      await examine('workers', async () => diagnoseWorkers(workers)),
      await examine('queue', async () => diagnoseQueue(queue, isTaken)),
    ],
    excuse: (finding: Finding): Finding =>
      isTaken && finding.status === 'fail'
        ? { ...finding, status: 'warn', detail: `${LEFT_TO_WORKERS}\n${finding.detail}` }
        : finding,
  };
}

const refusalOf = ({ repos }: FleetWorker) => repos[0]?.refusal;
const takesJobs = (worker: FleetWorker) => worker.state === 'working' && !refusalOf(worker);

function diagnoseWorkers(workers: FleetWorker[]): Diagnosis {
  if (workers.length === 0) {
    return {
      warning: 'None has joined. Start `burnish serve` here, and `burnish worker --server URL` on each machine.',
    };
  }
  const taking = workers.filter(takesJobs);
  const refusing = workers.filter((worker) => worker.state === 'working' && refusalOf(worker));
  const slots = taking.reduce((sum, { concurrency }) => sum + concurrency, 0);
  const others = [...workers.filter(({ state }) => state !== 'working'), ...taking];
  const detail = [
    `${taking.length} of ${workers.length} take this repository, with room for ${plural(slots, 'job')}`,
    ...firstOf(others.map(describeWorker), LISTED_WORKERS),
    // Workers that are set up alike refuse alike.
    ...[...groupBy(refusing, refusalOf)].map(
      ([refusal, alike]) => `Refused by ${firstFew(alike.map(({ name }) => name))}: ${refusal}`,
    ),
  ].join('\n');
  return taking.length < workers.length ? { warning: detail } : detail;
}

function describeWorker({ name, state, jobs, concurrency, seenAt }: FleetWorker): string {
  if (state === 'silent') return `${name} has been silent since ${seenAt.slice(0, 19).replace('T', ' ')} UTC`;
  if (state === 'draining') return `${name} is draining, with ${plural(jobs.length, 'job')} left`;
  return `${name} has ${jobs.length} of ${plural(concurrency, 'job')}`;
}

function diagnoseQueue(queue: QueueDepth[], isTaken: boolean): Diagnosis {
  const lines = queue.map(({ kind, waiting, held }) => `${plural(waiting, kind)} waiting, ${held} with workers`);
  const detail = lines.join('\n') || 'empty';
  return isTaken || queue.length === 0 ? detail : { warning: `${detail}\nNone can start until a worker takes them.` };
}
