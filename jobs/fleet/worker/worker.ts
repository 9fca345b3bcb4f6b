// `burnish worker`: joins a coordinator's fleet, and stays in touch with it until it stops.

import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { messageOf, Problem } from '../../../config/problem.ts';
import { pause, ticks } from '../../../config/wait.ts';
import { newId } from '../../../store/ids.ts';
import type { Host } from '../../project.ts';
import { fitnessOf } from '../mirror/fitness.ts';
import { createMirrors } from '../mirror/mirrors.ts';
import { type News, type Order, queueOf, type Standing, type Terms } from '../protocol.ts';
import { redisOptionsIn } from '../redis.ts';
import { Unreachable } from '../unreachable.ts';
import { openWorkerHome, shareCertificates } from './home.ts';
import { type Intake, openIntake, type Taken } from './intake.ts';
import { type AnyErrand, type Hold, holdJob } from './job.ts';
import { openLink } from './link.ts';

export interface WorkerOptions {
  server: string;
  token: string;
  env: NodeJS.ProcessEnv;
  name?: string;
  concurrency: number;
  errands: AnyErrand[];
  /** Prunes its caches. */
  upkeep?(host: Host, signal: AbortSignal): Promise<unknown>;
}

type Offers = (Standing['repositories'][number] & { repo: string })[];

const REASSESS_MS = 60_000;
/** The coordinator holds its answer back for half of this at most. */
const SILENCE_MS = 10_000;
const UPKEEP_MS = 24 * 3_600_000;
const CLOSING_MS = 1000;

export async function startWorker({ concurrency, errands, upkeep, ...options }: WorkerOptions) {
  const redis = redisOptionsIn(options.env);
  const { host, number, close: closeHome } = await openWorkerHome(options.env);
  if (options.server.startsWith('https:')) await shareCertificates(host);
  const [id, name] = [newId(), options.name ?? `${hostname()}-${number}`];
  const link = openLink(options);
  const mirrors = createMirrors(host);
  const [leave, ended] = [new AbortController(), new AbortController()];
  setMaxListeners(0, leave.signal);
  const holds = new Set<Hold>();
  const closing: Promise<unknown>[] = [];
  /** Aborts when the coordinator is found to be away. */
  let contact = new AbortController();
  let intake: Intake | undefined;
  let offers: Offers = [];
  let isDraining = false;
  let taking = 0;

  async function take(job: Taken): Promise<void> {
    if (isDraining) return;
    taking++;
    await claimAndHold(job).finally(() => taking--);
  }

  async function claimAndHold({ id: jobId, queue, lock, ...slot }: Taken): Promise<void> {
    const claiming = link.ask<Order | null>(`/jobs/${jobId}/claim`, { workerId: id, queue, lock }, contact.signal);
    const order = await claiming.catch((error: unknown) => {
      if (!contact.signal.aborted) console.error(`A job could not be claimed. ${error}`);
    });
    if (!order) return;
    // The run's worktrees have the same names under each claim.
    const earlier = [...holds].filter(({ runId }) => 'spec' in order && runId === order.spec.runId);
    for (const hold of earlier) hold.lose();
    await Promise.all(earlier.map(({ done }) => done));

    await new Promise<void>((freeSlot) => {
      const hold = holdJob(jobId, order, { ...slot, link, mirrors, errands, freeSlot, leave: leave.signal });
      holds.add(hold);
      void hold.done.then(() => holds.delete(hold)).then(() => freeSlot());
    });
  }

  /** Learns what each repository needs, and listens for the jobs that it can do. */
  async function assess(): Promise<void> {
    const terms = await link.send<Terms>('/terms', {}, ended.signal);
    const before = offers;
    offers = await Promise.all(
      terms.repositories.map(async ({ needs, ...repository }) => ({
        ...repository,
        ...('refusal' in needs ? { ...needs, takesErrands: false } : await fitnessOf(needs, host)),
      })),
    );
    for (const { repo, refusal, takesErrands } of offers) {
      if (!refusal || before.some((old) => old.repo === repo && old.refusal === refusal)) continue;
      console.error(`The worker ${name} takes no ${takesErrands ? 'runs' : 'jobs'} of ${repo}. ${refusal}`);
    }
    await hear(false);
    listen(terms);
    onJoin();
  }

  function listen({ fleetId, lockMs }: Terms): void {
    const queue = isDraining ? undefined : queueOf(fleetId, offers);
    if (intake?.queue === queue && intake?.lockMs === lockMs) return;
    if (intake) closing.push(intake.close());
    intake = queue ? openIntake(queue, { redis, name, concurrency, lockMs, take }) : undefined;
  }

  async function hear(waits: boolean): Promise<News> {
    const held = [...holds].filter((hold) => !hold.isLost());
    const standing: Standing = {
      ...{ id, name, concurrency, repositories: offers, isDraining, waits },
      held: held.map(({ id, claim, isCancelled }) => ({ id, claim, isCancelled: isCancelled() })),
    };
    const silence = setTimeout(link.breakOff, SILENCE_MS);
    const news = await link.send<News>('/news', standing, ended.signal).finally(() => clearTimeout(silence));
    for (const hold of holds) {
      if (news.lost.some((lost) => lost.id === hold.id && lost.claim === hold.claim)) hold.lose();
      if (news.cancelled.includes(hold.id)) hold.cancel();
    }
    return news;
  }

  let onJoin = () => {};
  const joined = new Promise<void>((resolve) => {
    onJoin = resolve;
  });

  /** Throws what no waiting will mend: a token that is refused, or another version. */
  async function stayInTouch(): Promise<void> {
    let known: { termsId: string; until: number } | undefined;
    let hasHeard = false;
    let assessing: Promise<void> = Promise.resolve();
    const assessAgain = (error: unknown) => {
      if (!(error instanceof Unreachable) && !ended.signal.aborted) console.error(messageOf(error));
      known = undefined;
    };

    for await (const _ of ticks({ signal: ended.signal, everyMs: 20 })) {
      try {
        const { termsId } = await hear(!contact.signal.aborted && hasHeard);
        hasHeard = true;
        if (contact.signal.aborted) {
          console.error(`The worker ${name} has reached its coordinator.`);
          contact = new AbortController();
          intake?.resume();
        }
        if (termsId === known?.termsId && performance.now() < known.until) continue;
        known = { termsId, until: performance.now() + REASSESS_MS };
        assessing = assessing.then(assess).catch(assessAgain);
      } catch (error) {
        if (ended.signal.aborted) return;
        if (!(error instanceof Problem && error.kind === 'unavailable')) throw error;
        if (!contact.signal.aborted) console.error(`The worker ${name} waits for ${options.server}. ${error.message}`);
        contact.abort();
        intake?.pause();
        await pause(500, ended.signal);
      }
    }
  }

  async function keepUp(): Promise<void> {
    for await (const _ of ticks({ signal: leave.signal, everyMs: UPKEEP_MS })) {
      await upkeep?.(host, leave.signal).catch(
        (error: unknown) => leave.signal.aborted || console.error(messageOf(error)),
      );
    }
  }

  const inTouch = stayInTouch();
  const refused = inTouch.then(() => new Promise<never>(() => {}));
  refused.catch(() => {});
  closing.push(keepUp());
  const allDone = async () => {
    for await (const _ of ticks({ everyMs: 20 })) if (holds.size + taking === 0) return;
  };

  function stopTaking(): void {
    isDraining = true;
    if (intake) closing.push(intake.close());
    intake = undefined;
  }

  return {
    id,
    name,
    home: host.store.home,
    /** Resolves when the coordinator has first answered. */
    joined: joined.then(() => offers.map(({ id: _, ...offer }) => offer)),
    /** Rejects with a Problem if the coordinator refuses this worker. */
    refused,

    /** Takes no more jobs, and resolves when those under way have ended. */
    async drain(): Promise<void> {
      stopTaking();
      hear(false).catch(() => {});
      await allDone();
    },

    /** Hands its jobs back, for another worker to go on with. */
    async stop(): Promise<void> {
      stopTaking();
      leave.abort();
      contact.abort();
      await allDone();
      for (const errand of errands) await errand.close?.();
      ended.abort();
      await inTouch.catch((error: unknown) => error instanceof Problem || Promise.reject(error));
      const deadline = AbortSignal.timeout(CLOSING_MS);
      const leaving = link.send('/leave', { id }, deadline).catch(() => {});
      await Promise.race([Promise.all([leaving, ...closing]), pause(2 * CLOSING_MS, deadline)]);
      closeHome();
    },
  };
}
