import { groupBy } from '../../config/group-by.ts';
import { firstFew, firstOf, plural } from '../../config/words.ts';
import type { Project } from '../../jobs/project.ts';
import type { FleetWorker, JobKind, QueueDepth } from '../../shapes/fleet.ts';
import { slotsOf, takersOf } from '../../shapes/health/fleet.ts';
import { hasFleet } from '../health/workers.ts';
import { type Diagnosis, examine, type Finding } from './finding.ts';

const LISTED_WORKERS = 20;
/** The others are for runs alone. */
const FOR_EVERY_JOB = ['checks', 'sandbox'];
const LEFT_TO_WORKERS = 'Workers do the jobs, so this matters only for what this machine does itself.';

/** `excuse` is for the findings about what a run needs, which is a worker's to have. */
export async function examineFleet({ store, env, repository }: Project) {
  if (!hasFleet(env)) return { findings: [], excuse: (finding: Finding) => finding };
  const workers = await store.workers.list([repository.id]);
  const queue = await store.fleetJobs.depths([repository.id]);
  const isTaken = (kind: JobKind) => takersOf(workers, kind).length > 0;
  return {
    findings: [
      await examine('redis', async () => (await import('./redis.ts')).requireRedis(env)),
      await examine('workers', async () => diagnoseWorkers(workers)),
      await examine('queue', async () => diagnoseQueue(queue, isTaken)),
    ],
    excuse: (finding: Finding): Finding =>
      finding.status === 'fail' && isTaken(FOR_EVERY_JOB.includes(finding.name) ? 'grading' : 'run')
        ? { ...finding, status: 'warn', detail: `${LEFT_TO_WORKERS}\n${finding.detail}` }
        : finding,
  };
}

function diagnoseWorkers(workers: FleetWorker[]): Diagnosis {
  if (workers.length === 0) {
    return {
      warning: 'None has joined. Start `burnish serve` here, and `burnish worker --server URL` on each machine.',
    };
  }
  const taking = takersOf(workers, 'grading');
  const refusing = workers.filter(({ state, repos }) => state === 'working' && repos[0]?.refusal);
  const listed = [...workers.filter(({ state }) => state !== 'working'), ...taking];
  const detail = [
    `${taking.length} of ${workers.length} take this repository, with room for ${plural(slotsOf(taking), 'job')}`,
    ...firstOf(listed.map(describeWorker), LISTED_WORKERS),
    // Workers that are set up alike refuse alike.
    ...[...groupBy(refusing, ({ repos }) => repos[0]?.refusal)].map(([refusal, alike]) => {
      const what = takersOf(alike, 'grading').length > 0 ? 'Runs are refused' : 'Refused';
      return `${what} by ${firstFew(alike.map(({ name }) => name))}: ${refusal}`;
    }),
  ].join('\n');
  return takersOf(workers, 'run').length < workers.length ? { warning: detail } : detail;
}

function describeWorker({ name, state, jobs, concurrency, seenAt }: FleetWorker): string {
  if (state === 'silent') return `${name} has been silent since ${seenAt.slice(0, 19).replace('T', ' ')} UTC`;
  if (state === 'draining') return `${name} is draining, with ${plural(jobs.length, 'job')} left`;
  return `${name} has ${jobs.length} of ${plural(concurrency, 'job')}`;
}

function diagnoseQueue(queue: QueueDepth[], isTaken: (kind: JobKind) => boolean): Diagnosis {
  const isStuck = ({ kind, waiting }: QueueDepth) => waiting > 0 && !isTaken(kind);
  const lines = queue.map((depth) => {
    const counts = `${plural(depth.waiting, depth.kind === 'advice' ? 'proposal' : depth.kind)} waiting, ${depth.held} with workers`;
    return isStuck(depth) ? `${counts}; no worker takes them` : counts;
  });
  const detail = lines.join('\n') || 'empty';
  return queue.some(isStuck) ? { warning: detail } : detail;
}
