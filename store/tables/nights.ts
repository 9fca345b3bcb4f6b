import { and, asc, desc, eq, isNull, type SQL, sql } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { fromCursor, type Page, type PageQuery, toPage } from '../page.ts';
import { nights, repositories } from '../schema.ts';
import { type JobRecord, type NightRecord, statusOf } from '../shapes/night.ts';

/** The slot of a row that is no night: it tells when a server first kept the repository's schedule. */
const FIRST_WATCH = 'first-watch';

export function nightTable(db: Database) {
  const { seq, slot, jobs, startedAt, finishedAt } = nights;
  const inSlot = (repositoryId: number, name: string) =>
    db
      .select()
      .from(nights)
      .where(and(eq(nights.repositoryId, repositoryId), eq(slot, name)))
      .get();

  const find = (condition: SQL | undefined, order = asc(seq), limit = -1): NightRecord[] =>
    db
      .select({ id: seq, repo: repositories.path, slot, jobs, startedAt, finishedAt })
      .from(nights)
      .innerJoin(repositories, eq(repositories.id, nights.repositoryId))
      .where(and(condition, sql`${slot} is not ${FIRST_WATCH}`))
      .orderBy(order)
      .limit(limit)
      .all()
      .map((row) => ({ ...row, status: statusOf(row) }));

  return {
    /** When the schedule was first kept, which is now if it never was. No night before that counts as missed. */
    async watchedSince(repositoryId: number): Promise<Date> {
      const begin = () =>
        inSlot(repositoryId, FIRST_WATCH) ??
        db.insert(nights).values({ repositoryId, slot: FIRST_WATCH }).returning().get();
      return new Date((inSlot(repositoryId, FIRST_WATCH) ?? atomically(db, begin)).startedAt);
    },

    has: async (repositoryId: number, date: string): Promise<boolean> => inSlot(repositoryId, date) !== undefined,

    /** Adds an unfinished night, unless its slot has one. */
    async add(night: { repositoryId: number; slot: string | null; jobs: JobRecord[] }): Promise<void> {
      db.insert(nights).values(night).onConflictDoNothing().run();
    },

    async save({ id, jobs, finishedAt }: NightRecord): Promise<void> {
      db.update(nights).set({ jobs, finishedAt }).where(eq(seq, id)).run();
    },

    /** Oldest first. */
    unfinished: async (repositoryId: number): Promise<NightRecord[]> =>
      find(and(eq(nights.repositoryId, repositoryId), isNull(finishedAt))),

    async list(query: PageQuery): Promise<Page<NightRecord>> {
      const found = find(fromCursor(query, nights), desc(seq), query.limit + 1);
      return toPage(
        found.map((night) => ({ ...night, seq: night.id })),
        query,
      );
    },
  };
}
