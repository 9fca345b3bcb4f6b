import { and, asc, eq, gt } from 'drizzle-orm';
import type { Database } from '../database.ts';
import { events } from '../schema.ts';
import type { RunEvent } from '../shapes/event.ts';

export interface StoredEvent {
  id: number;
  at: string;
  event: RunEvent;
}

/** For a change that stores its event in its own transaction. */
export function addEvent(db: Database, runId: string, event: RunEvent): void {
  db.insert(events).values({ runId, event }).run();
}

export function eventTable(db: Database) {
  return {
    add: async (runId: string, event: RunEvent) => addEvent(db, runId, event),

    after: async (runId: string, eventId: number): Promise<StoredEvent[]> =>
      db
        .select({ id: events.id, at: events.at, event: events.event })
        .from(events)
        .where(and(eq(events.runId, runId), gt(events.id, eventId)))
        .orderBy(asc(events.id))
        .all(),
  };
}
