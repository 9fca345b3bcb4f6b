import { and, desc, eq, getTableColumns, inArray, type Placeholder, type SQL, sql } from 'drizzle-orm';
import { onceEach } from '../../../config/once-each.ts';
import { Problem } from '../../../config/problem.ts';
import { Retirement, type StoredLesson } from '../../../shapes/learning/lesson.ts';
import type { Database } from '../../database.ts';
import { isOneOf } from '../../one-of.ts';
import { type Page, type PageQuery, readPage } from '../../page.ts';
import { lessons, lessonUses, repositories, runs } from '../../schema.ts';

export interface LessonRow extends StoredLesson {
  seq: number;
  repositoryId: number;
  /** The request that taught it. */
  request: string | null;
}

/** A failed provider or set-up, a cancellation, or a request that needed no change, says nothing about the advice that the Coder had. */
const IS_EVIDENCE = sql`${lessonUses.inTrial} and ${runs.result} in ('succeeded', 'budget_exhausted', 'needs_human')`;

const countOf = (condition: SQL) => sql<number>`count(*) filter (where ${condition})`;
const armOf = (side: SQL) => ({
  runs: countOf(sql`${side} and ${IS_EVIDENCE}`),
  successes: countOf(sql`${side} and ${IS_EVIDENCE} and ${runs.result} = 'succeeded'`),
});
const NO_RUNS = { runs: 0, successes: 0 };

export function activeIn(repositoryId: number | Placeholder): SQL | undefined {
  return and(eq(lessons.repositoryId, repositoryId), eq(lessons.status, 'active'));
}

/** Newest first, each with the count of its uses and of its trial. */
export function lessonRows(db: Database, where: SQL | undefined): LessonRow[] {
  return withTallies(db, selectLessons(db).where(where).orderBy(desc(lessons.seq)).all());
}

/** Prepared once, since each run reads them several times. */
const activeByRepository = onceEach((db: Database) =>
  selectLessons(db)
    .where(activeIn(sql.placeholder('repositoryId')))
    .orderBy(desc(lessons.seq))
    .prepare(),
);

export function activeRows(db: Database, repositoryId: number): LessonRow[] {
  return withTallies(db, activeByRepository(db).all({ repositoryId }));
}

export function lessonPage(db: Database, query: PageQuery, only: SQL | undefined): Page<StoredLesson> {
  const page = readPage(selectLessons(db), { table: lessons, query, only });
  return { ...page, items: withTallies(db, page.items).map(toStored) };
}

function selectLessons(db: Database) {
  return db
    .select({ ...getTableColumns(lessons), repo: repositories.path, request: runs.prompt })
    .from(lessons)
    .innerJoin(repositories, eq(repositories.id, lessons.repositoryId))
    .leftJoin(runs, eq(runs.id, lessons.runId));
}

function withTallies<Row extends { id: string; retiredBecause: string | null }>(db: Database, rows: Row[]) {
  if (rows.length === 0) return [];
  const tallies = talliesOf(
    db,
    rows.map(({ id }) => id),
  );

  return rows.map((row) => {
    const { uses = 0, lastMatchedAt = null, shown = NO_RUNS, withheld = NO_RUNS } = tallies.get(row.id) ?? {};
    const retiredBecause = Retirement.nullable().catch(null).parse(row.retiredBecause);
    return { ...row, retiredBecause, uses, lastMatchedAt, trial: { shown, withheld } };
  });
}

export function lessonRow(db: Database, id: string, repositoryIds: number[]): LessonRow {
  const [row] = lessonRows(db, and(eq(lessons.id, id), inArray(lessons.repositoryId, repositoryIds)));
  if (row) return row;
  const remedy = '`burnish lessons --all` and GET /v1/lessons list them.';
  throw new Problem('not-found', `No lesson here has the id "${id}". ${remedy}`);
}

export function toStored<Row extends Omit<LessonRow, 'seq'>>(row: Row) {
  const { repositoryId: _repository, request: _request, ...lesson } = row;
  return lesson;
}

function talliesOf(db: Database, ids: string[]) {
  const wasShown = sql`not ${lessonUses.withheld}`;
  const tallies = db
    .select({
      id: lessonUses.lessonId,
      uses: countOf(wasShown),
      lastMatchedAt: sql<string>`max(${runs.createdAt})`,
      shown: armOf(wasShown),
      withheld: armOf(sql`${lessonUses.withheld}`),
    })
    .from(lessonUses)
    .innerJoin(runs, eq(runs.id, lessonUses.runId))
    .where(isOneOf(lessonUses.lessonId, ids))
    .groupBy(lessonUses.lessonId)
    .all();
  return new Map(tallies.map((tally) => [tally.id, tally]));
}
