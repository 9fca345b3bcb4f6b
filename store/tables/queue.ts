import { and, asc, count, eq, gt, inArray } from 'drizzle-orm';
import { Problem } from '../../config/problem.ts';
import type { Settings } from '../../config/settings.ts';
import type { RunEvent } from '../../shapes/event.ts';
import type { Said } from '../../shapes/learning/signal.ts';
import { CANCELLED, isUnderWay, type Stop, type Switches } from '../../shapes/run.ts';
import { type RunTerms, USUAL_TERMS } from '../../shapes/spec.ts';
import { atomically, type Database, durably } from '../database.ts';
import { newId } from '../ids.ts';
import type { Presence } from '../locks/presence.ts';
import { events, fleetJobs, inbox, runs, specs } from '../schema.ts';
import { addOutgoing, outgoingAtStop } from './deliveries/rows.ts';
import { addEvent } from './events.ts';
import { EVENT_TYPE } from './expressions.ts';
import { addRivals, forgetRivalsIfChosen, rivalsOf } from './rivals.ts';
import { type RunRow, rowAsSeen, rowOf, rowWithKey, updateRow } from './runs.ts';
import { addSignal } from './signals.ts';

export type NewRun = Pick<
  RunRow,
  'repositoryId' | 'prompt' | 'base' | 'target' | 'limits' | 'acceptance' | 'idempotencyKey' | 'fingerprint'
> &
  Partial<Pick<RunRow, 'id' | 'candidates' | 'destinations' | 'checkoutId' | 'createdBy'>> &
  Partial<Switches> & { terms?: RunTerms; settings?: Settings | null };

interface NewMessage extends Partial<Switches> {
  text: string;
  fingerprint?: string;
  lastEventId?: number;
  /** The run has these from its next start on. */
  settings?: Settings | null;
  /** What a person has said in it, and may teach. */
  said?: Said;
}

/** With `reserve`, only this process may claim the run for as long as it lives. */
interface Reservation {
  reserve?: boolean;
}

export interface Sending extends Reservation {
  /** A message is left only once under one key. */
  idempotencyKey?: string;
}

/** How many runs may wait in these repositories together. */
export interface Capacity {
  most: number;
  repositoryIds: number[];
}

export interface Admission extends Reservation {
  capacity?: Capacity;
}

export interface ClaimedRun extends RunRow {
  /** Its last owner died while at work on it. */
  isOrphan: boolean;
}

/** Every change of a run's status, each atomic with its event and its deliveries. Those that a user is told of are on the disk first. */
export interface RunQueue {
  /** Returns the earlier run instead, if one has the same idempotency key. */
  enqueue(run: NewRun, options?: Admission): Promise<RunRow>;
  /** Throws what `enqueue` would throw now for want of room. */
  requirePlace(capacity: Capacity, idempotencyKey?: string): Promise<void>;
  /** The ids of the runs that wait, or whose owner has died, oldest first. */
  claimable(repositoryIds: number[]): Promise<string[]>;
  /** Takes the run, if it is claimable. */
  claim(scope: { runId: string }): Promise<ClaimedRun | undefined>;
  /** Notes that a worker of the fleet has the run. `owner` is the process that waits for it, by default this one. */
  handOut(runId: string, owner: string | null): Promise<void>;
  /** Gives a run up unfinished, for the next owner to resume. */
  leave(runId: string): Promise<void>;
  /** Ends the owner's work on a run. It is queued again if a message came too late for the Coder. */
  release(runId: string, stop: Stop): Promise<void>;
  /** Whether this message has been left under the key. Throws if another has. */
  hasSent(idempotencyKey: string | undefined, fingerprint: string): Promise<boolean>;
  /** Leaves a message for the Coder, and queues the run if it was at rest. */
  send(runId: string, message: NewMessage, options?: Sending): Promise<void>;
  /** Queues a run that is at rest, with no message, and by default for this process. `event` says why. */
  reopen(seen: RunRow, event: RunEvent, settings: Settings | null, options?: Reservation): Promise<void>;
  /** Stops a waiting run at once, and asks the owner of a running one to stop. One with rivals to choose from gets an owner for that. */
  cancel(runId: string): Promise<void>;
}

const RETRY_AFTER_SECONDS = 10;
const QUEUED = { status: 'queued' } as const;

export function runQueue(db: Database, owners: Presence): RunQueue {
  /** Its worker, if it has one, is refused from now on. */
  const endJob = (runId: string) => db.delete(fleetJobs).where(eq(fleetJobs.runId, runId)).run();
  const moveTo = (runId: string, state: Stop | { status: 'queued' | 'running' }, values: Partial<RunRow> = {}) => {
    const { status, cause, reason } = { cause: undefined, reason: null, ...state };
    updateRow(db, runId, { status, cause: cause ?? null, reason, ...values });
    addEvent(db, runId, { type: 'status', status, cause, reason });
    if (isUnderWay(state.status)) return;
    endJob(runId);
    const stopped = rowOf(db, runId);
    addOutgoing(db, stopped, outgoingAtStop(stopped));
  };
  const startRound = (run: RunRow, owner: string | null) => {
    moveTo(run.id, QUEUED, { round: run.round + 1, owner, cancelRequested: false, wake: false });
  };
  const ownerFor = (options?: Reservation) => (options?.reserve ? owners.self() : null);
  const isFree = ({ owner, status }: Pick<RunRow, 'owner' | 'status'>) =>
    !owners.isAlive(owner) || (status === 'queued' && owner === owners.self());

  // Prepared once, since every worker polls.
  const underWay = db
    .select({ id: runs.id, repositoryId: runs.repositoryId, owner: runs.owner, status: runs.status })
    .from(runs)
    .where(inArray(runs.status, ['queued', 'running']))
    .orderBy(asc(runs.seq))
    .prepare();

  /** The next message answers whatever was asked last, so a yes that comes late could approve an unseen command. */
  function requireNothingAskedSince(runId: string, eventId: number): void {
    const isAsking = and(
      eq(events.runId, runId),
      gt(events.id, eventId),
      inArray(EVENT_TYPE, ['question', 'approval']),
    );
    if (!db.select({ id: events.id }).from(events).where(isAsking).get()) return;
    throw new Problem('conflict', `Run ${runId} has moved on, so nothing was sent. Look again at what it asks.`);
  }

  function hasSent(idempotencyKey: string | undefined, fingerprint: string | undefined): boolean {
    const earlier = idempotencyKey && db.select().from(inbox).where(eq(inbox.idempotencyKey, idempotencyKey)).get();
    if (!earlier) return false;
    if (earlier.fingerprint === null || earlier.fingerprint === fingerprint) return true;
    throw new Problem(
      'conflict',
      `That Idempotency-Key was used for a different message (to run ${earlier.runId}). Use a new key.`,
    );
  }

  function requirePlace({ most, repositoryIds }: Capacity): void {
    const isWaiting = and(eq(runs.status, 'queued'), inArray(runs.repositoryId, repositoryIds));
    const waiting = db.select({ count: count() }).from(runs).where(isWaiting).get()?.count ?? 0;
    if (waiting < most) return;
    throw new Problem(
      'too-many',
      `The queue is full: it takes ${most}. Send the request again later, or start the server with a higher --max-queue.`,
      { retryAfterSeconds: RETRY_AFTER_SECONDS },
    );
  }

  return {
    async requirePlace(capacity, idempotencyKey) {
      if (!idempotencyKey || !rowWithKey(db, idempotencyKey)) requirePlace(capacity);
    },

    enqueue: async ({ id = newId(), terms = USUAL_TERMS, settings, ...run }, options) =>
      durably(db, () => {
        const { idempotencyKey, candidates = 1 } = run;
        const earlier = idempotencyKey && rowWithKey(db, idempotencyKey);
        if (earlier) return earlier;
        if (options?.capacity) requirePlace(options.capacity);
        db.insert(runs)
          .values({ ...run, id, status: 'queued', owner: ownerFor(options) })
          .run();
        db.insert(specs).values({ runId: id, terms, settings }).run();
        if (candidates > 1) addRivals(db, id, candidates);
        moveTo(id, QUEUED);
        return rowOf(db, id);
      }),

    claimable: async (repositoryIds) =>
      underWay
        .all()
        .filter((run) => repositoryIds.includes(run.repositoryId) && isFree(run))
        .map(({ id }) => id),

    async claim({ runId }) {
      const findFree = () => underWay.all().find((run) => run.id === runId && isFree(run));

      // Whoever waits for another's run asks again and again, and should not take the write lock each time.
      if (!findFree()) return undefined;
      return atomically(db, () => {
        const run = findFree();
        if (!run) return undefined;
        endJob(run.id);
        moveTo(run.id, { status: 'running' }, { owner: owners.self() });
        return { ...rowOf(db, run.id), isOrphan: run.status === 'running' && run.owner !== null };
      });
    },

    handOut: async (runId, asker) =>
      atomically(db, () => {
        const { status } = rowOf(db, runId);
        const owner = asker ?? owners.self();
        if (status === 'queued') moveTo(runId, { status: 'running' }, { owner });
        if (status === 'running') updateRow(db, runId, { owner });
      }),

    leave: async (runId) => updateRow(db, runId, { owner: null }),

    release: async (runId, stop) =>
      durably(db, () => {
        const run = rowOf(db, runId);
        endJob(runId);
        forgetRivalsIfChosen(db, runId);
        if (run.wake) return startRound(run, null);
        if (stop.asks) addEvent(db, runId, { ...stop.asks, ...(run.candidates > 1 && { candidate: run.candidate }) });
        moveTo(runId, stop, { owner: null, cancelRequested: false });
      }),

    hasSent: async (idempotencyKey, fingerprint) => hasSent(idempotencyKey, fingerprint),

    send: async (runId, { text, fingerprint, lastEventId, settings = null, said, ...switches }, options) =>
      durably(db, () => {
        const run = rowOf(db, runId);
        const idempotencyKey = options?.idempotencyKey;
        if (hasSent(idempotencyKey, fingerprint)) return;
        if (lastEventId !== undefined) requireNothingAskedSince(runId, lastEventId);
        const { id: messageId } = db
          .insert(inbox)
          .values({ runId, text, idempotencyKey, fingerprint })
          .returning()
          .get();
        if (said?.remarks.length)
          addSignal(db, { ...said, repositoryId: run.repositoryId, runId, messageId, key: `message/${messageId}` });
        addEvent(db, runId, { type: 'message', text });
        db.update(specs).set({ settings }).where(eq(specs.runId, runId)).run();
        updateRow(db, runId, { ...switches, updatedAt: new Date().toISOString() });
        if (isUnderWay(run.status)) updateRow(db, runId, { wake: true });
        else startRound(run, ownerFor(options));
      }),

    reopen: async (seen, event, settings, options = { reserve: true }) =>
      durably(db, () => {
        startRound(rowAsSeen(db, seen), ownerFor(options));
        db.update(specs).set({ settings }).where(eq(specs.runId, seen.id)).run();
        addEvent(db, seen.id, event);
      }),

    cancel: async (runId) =>
      durably(db, () => {
        const run = rowOf(db, runId);
        if (run.status === 'running') updateRow(db, runId, { cancelRequested: true, wake: false });
        if (run.status !== 'queued' && run.status !== 'needs_human') return;
        if (rivalsOf(db, runId).some(({ stop }) => stop)) moveTo(runId, QUEUED, { cancelRequested: true, wake: false });
        else moveTo(runId, CANCELLED, { owner: null, wake: false });
      }),
  };
}
