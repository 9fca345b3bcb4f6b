// Reads the coordinator's record as the faults fall, and times how long each job of a struck worker stands still.
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { median } from '../../support.ts';
import type { Bench } from '../service.ts';
import type { Fleet } from './faults.ts';

const SAMPLE_MS = 100;
const LIMIT_SECONDS = 30;

interface Job {
  id: string;
  runId: string;
  claim: number;
  workerId: string | null;
  /** The id of its run's newest span: a model call, a tool call or a check that has ended. */
  step: number | null;
  /** The id of the event of the last node of the pipeline that its run has entered. */
  node: number | null;
}

interface Fault {
  kind: string;
  isMended: boolean;
}

interface Clock {
  seconds: number;
  /** Without the time in which no other worker could have gone on with the job. */
  netSeconds: number;
}

/** A job from the moment that its worker was struck. */
interface Wait {
  fault: Fault;
  held: Job;
  /** As last seen. */
  job: Job;
  /** Runs until the job has finished a step. */
  clock: Clock;
  /** What that read when its pipeline ran under a later claim. */
  resumedAt?: Clock;
}

export type Resumes = ReturnType<typeof watchResumes>;

export function watchResumes(bench: Bench, { server, redis, workers, slots, struck }: Fleet) {
  const db = new Sqlite(path.join(server.disk, 'data', 'burnish.db'), { readonly: true });
  const openJobs = db.prepare<[], Job>(
    `SELECT id, run_id AS runId, claim, worker_id AS workerId,
       (SELECT max(id) FROM spans WHERE spans.run_id = fleet_jobs.run_id) AS step,
       (SELECT max(id) FROM events WHERE events.run_id = fleet_jobs.run_id AND event ->> 'type' = 'node') AS node
     FROM fleet_jobs WHERE result IS NULL`,
  );
  const waits = new Map<string, Wait>();
  const moved: Wait[] = [];
  const late: string[] = [];
  let jobs: Job[] = [];
  let sampledAt = performance.now();

  function heldBy(name: string): Job[] {
    const id = workers.find((worker) => worker.name === name)?.announced()?.id;
    return jobs.filter(({ workerId }) => workerId === id);
  }

  function close(wait: Wait, { hasMoved }: { hasMoved: boolean }): void {
    const { held, fault } = wait;
    const { seconds, netSeconds } = wait.resumedAt ?? wait.clock;
    waits.delete(held.id);
    if (hasMoved) moved.push(wait);
    const took = `${netSeconds.toFixed(1)} s (${seconds.toFixed(1)} s in all) after "${fault.kind}"`;
    bench.log(hasMoved ? 'RESUMED' : 'STAYED', `run ${held.runId}, ${took}`);
    if (netSeconds > LIMIT_SECONDS) late.push(`Run ${held.runId} stood still for ${took}.`);
  }

  function sample(): void {
    const seconds = (performance.now() - sampledAt) / 1000;
    sampledAt += 1000 * seconds;
    jobs = openJobs.all();
    const hasRoom = workers.some(({ name }) => !struck.has(name) && heldBy(name).length < slots);
    const isAble = hasRoom && server.announced() && redis.announced();

    for (const wait of waits.values()) {
      wait.clock.seconds += seconds;
      if (isAble) wait.clock.netSeconds += seconds;
      const job = jobs.find(({ id }) => id === wait.held.id);
      // What comes between the same two samples as a new claim may be the old claim's.
      const hasNew = (part: 'node' | 'step') => !job || (job.claim === wait.job.claim && job[part] !== wait.job[part]);
      const hasMoved = wait.job.claim > wait.held.claim;
      if (hasMoved && hasNew('node')) wait.resumedAt ??= { ...wait.clock };
      if (hasNew('step') && (hasMoved || !job || wait.fault.isMended)) close(wait, { hasMoved });
      else wait.job = job ?? wait.job;
    }
  }

  const sampling = setInterval(sample, SAMPLE_MS);

  return {
    isBusy: (name: string) => heldBy(name).length > 0,

    /** Starts the clock for the jobs that this worker holds. Gives a function to call when the fault is over. */
    follow(name: string, kind: string): () => void {
      sample();
      const fault = { kind, isMended: false };
      for (const job of heldBy(name)) {
        // Struck again before its first step, it is a new wait.
        const earlier = waits.get(job.id);
        if (earlier) close(earlier, { hasMoved: job.claim > earlier.held.claim });
        waits.set(job.id, { fault, held: job, job, clock: { seconds: 0, netSeconds: 0 } });
      }
      return () => {
        fault.isMended = true;
      };
    },

    end(): void {
      clearInterval(sampling);
      sample();
      db.close();
      bench.flaws.push(...late);
    },

    /** For one kind of fault, or for all. */
    figures(kind?: string) {
      const some = moved.filter(({ fault }) => !kind || fault.kind === kind);
      const resumes = some.map(({ resumedAt, clock }) => resumedAt ?? clock);
      const net = resumes.map(({ netSeconds }) => netSeconds);
      const show = (seconds: number) => (some.length > 0 ? `${seconds.toFixed(1)} s` : '');
      return {
        'Jobs moved': some.length,
        Median: show(median(net)),
        Longest: show(Math.max(...net)),
        'Longest with outages': show(Math.max(...resumes.map(({ seconds }) => seconds))),
        'Longest to a finished step': show(Math.max(...some.map(({ clock }) => clock.netSeconds))),
      };
    },
  };
}
