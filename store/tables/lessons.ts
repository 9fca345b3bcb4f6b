import { and, desc, eq, getTableColumns, inArray } from 'drizzle-orm';
import { atomically, type Database } from '../database.ts';
import { newId } from '../ids.ts';
import { fromCursor, type Page, type PageQuery, toPage } from '../page.ts';
import { lessons, lessonUses, runs } from '../schema.ts';
import type { Lesson, LessonStatus } from '../shapes/lesson.ts';
import { addEvent } from './events.ts';

export interface ActiveLesson {
  id: string;
  text: string;
  /** The request that taught it. */
  request: string | null;
}

export interface LessonEdits {
  add: { text: string; replaces: string[] }[];
  retire: string[];
}

export function lessonTable(db: Database) {
  const activeIn = (repositoryId: number) => and(eq(lessons.repositoryId, repositoryId), eq(lessons.status, 'active'));

  return {
    /** Newest first. */
    active: async (repositoryId: number): Promise<ActiveLesson[]> =>
      db
        .select({ id: lessons.id, text: lessons.text, request: runs.prompt })
        .from(lessons)
        .leftJoin(runs, eq(runs.id, lessons.runId))
        .where(activeIn(repositoryId))
        .orderBy(desc(lessons.seq))
        .all(),

    async list(query: PageQuery & { status?: LessonStatus }): Promise<Page<Lesson>> {
      const { repositoryId: _, ...columns } = getTableColumns(lessons);
      const rows = db
        .select({ ...columns, uses: db.$count(lessonUses, eq(lessonUses.lessonId, lessons.id)) })
        .from(lessons)
        .where(and(fromCursor(query, lessons), query.status && eq(lessons.status, query.status)))
        .orderBy(desc(lessons.seq))
        .limit(query.limit + 1)
        .all();
      return toPage(rows, query);
    },

    async noteUses(runId: string, lessonIds: string[]) {
      for (const lessonId of lessonIds) db.insert(lessonUses).values({ lessonId, runId }).onConflictDoNothing().run();
    },

    /** Applies one run's edits together. A text that is already active is not added again, so a replay is harmless. */
    edit: async ({ id: runId, repositoryId }: { id: string; repositoryId: number }, edits: LessonEdits) =>
      atomically(db, () => {
        const retire = (ids: string[], replacedBy: string | null) =>
          db
            .update(lessons)
            .set({ status: 'retired', replacedBy })
            .where(and(activeIn(repositoryId), inArray(lessons.id, ids)))
            .returning({ id: lessons.id })
            .all();

        const retired = retire(edits.retire, null);
        const added: { id: string; text: string }[] = [];
        for (const { text, replaces } of edits.add) {
          const same = db
            .select()
            .from(lessons)
            .where(and(activeIn(repositoryId), eq(lessons.text, text)))
            .get();
          const id = same?.id ?? newId();
          if (!same) {
            db.insert(lessons).values({ id, repositoryId, runId, text }).run();
            added.push({ id, text });
          }
          retired.push(
            ...retire(
              replaces.filter((other) => other !== id),
              id,
            ),
          );
        }

        if (added.length + retired.length === 0) return;
        addEvent(db, runId, { type: 'learned', lessons: added, retired: retired.map(({ id }) => id) });
      }),
  };
}
