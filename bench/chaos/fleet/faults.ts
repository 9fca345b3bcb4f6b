// What is done to the fleet, and when.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../../config/wait.ts';
import { draw } from '../../../rewards/maths/draw.ts';
import { entriesOf } from '../audit.ts';
import type { Options } from '../options.ts';
import { LONGEST_DELAY_MS, type Progress } from '../server.ts';
import type { Bench, Service } from '../service.ts';
import { cut, type Machine, OUTSIDE, type Peer } from './machines.ts';
import type { Resumes } from './resumes.ts';

type Member<Announcement = unknown> = Service<Announcement> & Machine;

export interface Fleet {
  server: Member;
  redis: Member;
  workers: Member<{ id: string }>[];
  /** Of each worker. */
  slots: number;
  lockMs: number;
  /** The names of those that a fault has hold of. */
  struck: Set<string>;
  flush(): Promise<unknown>;
}

interface Strike {
  victim: Member;
  fleet: Fleet;
  /** Waits for a drawn time between these multiples of the lock's. */
  last(least: number, most: number): Promise<void>;
}

interface Kind {
  name: string;
  of: 'workers' | 'server' | 'redis';
  /** Resolves when the victim is well again. */
  strike(strike: Strike): Promise<unknown>;
}

async function restart({ victim, last }: Strike, signal: NodeJS.Signals, mostLocksDown: number): Promise<void> {
  await victim.stop(signal);
  await last(0, mostLocksDown);
  victim.start();
  await victim.ready();
}

/** As when the machine itself is lost, and a new one takes its place. */
async function replace(strike: Strike): Promise<void> {
  const { victim } = strike;
  await victim.stop('SIGKILL');
  victim.signalAll('SIGKILL');
  for (const entry of entriesOf(victim.disk)) rmSync(path.join(victim.disk, entry), { recursive: true, maxRetries: 5 });
  await restart(strike, 'SIGKILL', 1);
}

/** Some end before the lock does, and some long after the 30 s in which the jobs must have moved. */
async function partition({ victim, last }: Strike, peers: Peer[]): Promise<void> {
  const mend = cut(victim, peers);
  await last(0.5, 3);
  mend();
}

async function freeze({ victim, last }: Strike): Promise<void> {
  victim.signalAll('SIGSTOP');
  await last(1.5, 3);
  victim.signalAll('SIGCONT');
}

const KINDS: Kind[] = [
  { name: 'worker killed', of: 'workers', strike: (strike) => restart(strike, 'SIGKILL', 1) },
  { name: 'worker killed, disk lost', of: 'workers', strike: replace },
  { name: 'worker sent SIGTERM', of: 'workers', strike: (strike) => restart(strike, 'SIGTERM', 0.3) },
  { name: 'worker frozen', of: 'workers', strike: freeze },
  { name: 'worker cut off', of: 'workers', strike: (it) => partition(it, [it.fleet.server, it.fleet.redis, OUTSIDE]) },
  { name: 'worker cut from coordinator', of: 'workers', strike: (strike) => partition(strike, [strike.fleet.server]) },
  { name: 'worker cut from Redis', of: 'workers', strike: (strike) => partition(strike, [strike.fleet.redis]) },
  { name: 'coordinator killed', of: 'server', strike: (strike) => restart(strike, 'SIGKILL', 0.7) },
  { name: 'Redis flushed', of: 'redis', strike: ({ fleet }) => fleet.flush() },
  { name: 'Redis killed', of: 'redis', strike: (strike) => restart(strike, 'SIGKILL', 0.7) },
];

/** Each round has every kind once, in a drawn order. */
function kindAt(seed: number, index: number): Kind {
  const place = ({ name }: Kind) => draw(seed, 'order', Math.floor(index / KINDS.length), name);
  return KINDS.toSorted((a, b) => place(a) - place(b))[index % KINDS.length] as Kind;
}

/**
 * Each fault waits until a drawn number of requests has been submitted and it has a victim, and later requests wait
 * for that too. So every fault falls among work under way, on a fast machine as on a slow one. None waits for an
 * earlier one to end, but a victim has one at a time, and one worker of several is always spared.
 */
export function planFaults(bench: Bench, fleet: Fleet, options: Options & { resumes: Resumes }) {
  const { seed, requests, faults, resumes } = options;
  const { struck } = fleet;
  const first = Math.min(options.concurrency, Math.ceil(requests / 2));
  const marks = Array.from({ length: faults }, (_, index) => {
    const share = (index + draw(seed, 'mark', index)) / faults;
    return Math.floor(first + share * (requests - first));
  });
  const made: Kind[] = [];
  let due = 0;

  function victimsOf({ of }: Kind): Member[] {
    if (of !== 'workers') return struck.has(fleet[of].name) ? [] : [fleet[of]];
    const well = fleet.workers.filter(({ name }) => !struck.has(name));
    if (well.length < Math.min(2, fleet.workers.length)) return [];
    const busy = well.filter(({ name }) => resumes.isBusy(name));
    return busy.length > 0 ? busy : well;
  }

  async function strike(kind: Kind, victim: Member, index: number): Promise<void> {
    const last = (least: number, most: number) =>
      sleep((least + draw(seed, 'length', index) * (most - least)) * fleet.lockMs);
    struck.add(victim.name);
    bench.log('FAULT', `${kind.name}: ${victim.name}`);
    const onMended = resumes.follow(victim.name, kind.name);
    await kind.strike({ victim, fleet, last }).catch((error: unknown) => bench.flaws.push(String(error)));
    onMended();
    bench.log('MENDED', `${kind.name}: ${victim.name}`);
    struck.delete(victim.name);
  }

  return {
    mostSubmitted: () => marks[due] ?? requests,
    counts: () => KINDS.map((kind) => [kind.name, made.filter((one) => one === kind).length] as const),

    async inflict(progress: Progress): Promise<void> {
      const strikes: Promise<void>[] = [];
      for (const [index, mark] of marks.entries()) {
        const kind = kindAt(seed, index);
        await until(() => !progress.isGoing() || (progress.submitted >= mark && victimsOf(kind).length > 0));
        due++;
        await sleep(draw(seed, 'delay', index) * LONGEST_DELAY_MS);
        const victims = victimsOf(kind);
        const victim = victims[Math.floor(draw(seed, 'victim', index) * victims.length)];
        if (!victim || bench.flaws.length > 0) break;
        strikes.push(strike(kind, victim, index));
        console.error(`Fault ${made.push(kind)} of ${faults}, ${kind.name}, with ${progress.ended} runs ended`);
      }
      await Promise.all(strikes);
    },
  };
}
