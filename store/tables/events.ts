import { EventEmitter } from 'node:events';
import { and, asc, eq, gt, max, type SQL, sql } from 'drizzle-orm';
import { onceEach } from '../../config/once-each.ts';
import { ticks } from '../../config/wait.ts';
import type { NumberedEvent, RunEvent } from '../../shapes/event.ts';
import type { Database } from '../database.ts';
import { events } from '../schema.ts';
import { EVENT_TYPE } from './expressions.ts';

/** How soon a follower hears of an event, whichever process has stored it. */
const LOOK_EVERY_MS = 50;
const IS_OF_RUN = eq(events.runId, sql.placeholder('runId'));
const IS_NEW = gt(events.id, sql.placeholder('eventId'));

/** Prepared once, since every step adds and reads events. */
const statementsOf = onceEach((db: Database) => ({
  insert: db
    .insert(events)
    .values({ runId: sql.placeholder('runId'), event: sql.placeholder('event'), at: sql.placeholder('at') })
    .prepare(),
  later: db
    .select({ id: events.id, at: events.at, event: events.event })
    .from(events)
    .where(and(IS_OF_RUN, IS_NEW))
    .orderBy(asc(events.id))
    .prepare(),
  ofTypes: db
    .select({ event: events.event })
    .from(events)
    .where(and(IS_OF_RUN, sql`${EVENT_TYPE} in (select value from json_each(${sql.placeholder('types')}))`))
    .orderBy(asc(events.id))
    .prepare(),
}));

/** For a change that stores its event in its own transaction. */
export function addEvent(db: Database, runId: string, event: RunEvent): void {
  statementsOf(db).insert.run({ runId, event, at: new Date().toISOString() });
}

function eventsOfTypes(db: Database, runId: string, types: RunEvent['type'][]): RunEvent[] {
  const rows = statementsOf(db).ofTypes.all({ runId, types: JSON.stringify(types) });
  return rows.map((row) => row.event);
}

/** The round in which the budgets of `round` were fresh: one that failed CI has started goes on with those before it. */
export function budgetsSince(db: Database, runId: string, round: number): number {
  const ofCi = round > 1 ? eventsOfTypes(db, runId, ['ci']) : [];
  let first = round;
  while (ofCi.some((event) => event.type === 'ci' && event.round === first)) first--;
  return first;
}

export function eventTable(db: Database) {
  const newest = (where?: SQL) =>
    db
      .select({ id: max(events.id) })
      .from(events)
      .where(where)
      .prepare();
  const [newestOfRun, newestOfAll] = [newest(IS_OF_RUN), newest()];
  const arrivals = db
    .select({ id: events.id, runId: events.runId })
    .from(events)
    .where(IS_NEW)
    .orderBy(asc(events.id))
    .prepare();
  const followers = new Set<{ runId: string; wakeUps: EventEmitter }>();
  let looking: NodeJS.Timeout | undefined;

  function startLooking(): NodeJS.Timeout {
    let eventId = newestOfAll.get()?.id ?? 0;
    return setInterval(() => {
      let moved: Set<string> | undefined;
      try {
        const found = arrivals.all({ eventId });
        eventId = found.at(-1)?.id ?? eventId;
        moved = new Set(found.map(({ runId }) => runId));
      } catch {
        // All are woken, and each meets the fault in its own reading.
      }
      for (const { runId, wakeUps } of followers) if (moved?.has(runId) ?? true) wakeUps.emit('wake');
    }, LOOK_EVERY_MS).unref();
  }

  return {
    add: async (runId: string, event: RunEvent): Promise<void> => addEvent(db, runId, event),

    after: async (runId: string, eventId: number): Promise<NumberedEvent[]> =>
      statementsOf(db).later.all({ runId, eventId }),

    /** Ticks now, and whenever the run has new events. One look at the table serves all followers in this process. */
    async *watch(runId: string, signal: AbortSignal): AsyncGenerator<void> {
      const follower = { runId, wakeUps: new EventEmitter() };
      looking ??= startLooking();
      followers.add(follower);
      try {
        yield* ticks({ signal, everyMs: 60_000, wakeUps: follower.wakeUps });
      } finally {
        followers.delete(follower);
        if (followers.size === 0) {
          clearInterval(looking);
          looking = undefined;
        }
      }
    },

    /** Zero while the run has none. */
    lastId: async (runId: string): Promise<number> => newestOfRun.get({ runId })?.id ?? 0,

    ofTypes: async (runId: string, types: RunEvent['type'][]): Promise<RunEvent[]> => eventsOfTypes(db, runId, types),
  };
}
