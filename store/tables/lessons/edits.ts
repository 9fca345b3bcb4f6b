import { and, eq, inArray, ne, notInArray, or, type SQL } from 'drizzle-orm';
import { Problem } from '../../../config/problem.ts';
import { fingerprintOf, isKeptByPerson, type Retirement, type StoredLesson } from '../../../shapes/learning/lesson.ts';
import type { Database } from '../../database.ts';
import { newId } from '../../ids.ts';
import { isOneOf } from '../../one-of.ts';
import { lessons } from '../../schema.ts';
import { activeIn, lessonRows } from './rows.ts';

export type LessonDraft = Pick<StoredLesson, 'text'> & Partial<Pick<StoredLesson, 'paths' | 'citations' | 'guard'>>;

/** Of all active lessons, the ids of those for which there is no room. */
export type Surplus = (active: StoredLesson[]) => string[];

/** The trial or a person has had the last word on these, and no run may teach them again. */
const FINAL: Retirement[] = ['harmful', 'person', 'adopted', 'declined'];
export const NOT_KEPT_BY_PERSON = and(notInArray(lessons.source, ['person', 'correction']), eq(lessons.pinned, false));
const SPARES_PEOPLES: Retirement[] = ['replaced', 'wrong', 'harmful', 'budget'];

export interface Retiring {
  repositoryId: number;
  ids: string[];
  because: Retirement;
  replacedBy?: string;
}

/** Returns the ids of those that it retired. For a person to retire a proposed lesson is to decline it. */
export function retireLessons(db: Database, retiring: Retiring): string[] {
  const allowed = SPARES_PEOPLES.includes(retiring.because) ? NOT_KEPT_BY_PERSON : undefined;
  const retired = retireAmong(db, and(eq(lessons.status, 'active'), allowed), retiring);
  if (retiring.because !== 'person' && retiring.because !== 'declined') return retired;
  return [...retired, ...retireAmong(db, eq(lessons.status, 'proposed'), { ...retiring, because: 'declined' })];
}

export function retireAmong(db: Database, among: SQL | undefined, retiring: Retiring): string[] {
  const { repositoryId, ids, because, replacedBy } = retiring;
  return db
    .update(lessons)
    .set({ status: 'retired', retiredBecause: because, replacedBy })
    .where(and(eq(lessons.repositoryId, repositoryId), isOneOf(lessons.id, ids), among))
    .returning({ id: lessons.id })
    .all()
    .map(({ id }) => id);
}

export function updateLesson(db: Database, id: string, changes: Partial<typeof lessons.$inferInsert>): void {
  db.update(lessons).set(changes).where(eq(lessons.id, id)).run();
}

export function retireSurplus(db: Database, repositoryId: number, surplus: Surplus): string[] {
  return retireLessons(db, { repositoryId, ids: surplus(lessonRows(db, activeIn(repositoryId))), because: 'budget' });
}

export interface NewLesson extends LessonDraft {
  repositoryId: number;
  createdBy: string;
  surplus: Surplus;
}

/**
 * Returns its id. To write again what a run has taught is to pin that lesson, and to write what is proposed is to accept
 * it. Either way the lesson takes the paths and the guard that come with the words.
 */
export function addByPerson(
  db: Database,
  { surplus, ...draft }: NewLesson,
  source: 'person' | 'correction' = 'person',
): string {
  const { repositoryId, text, paths = [], citations = [], guard } = draft;
  const twin = twinsOf(db, repositoryId, text).find(({ status }) => status !== 'retired');
  if (twin) {
    updateLesson(db, twin.id, {
      status: 'active',
      pinned: twin.pinned || !isKeptByPerson(twin),
      paths: paths.length > 0 ? paths : twin.paths,
      citations: [...twin.citations, ...citations],
      guard: guard ?? twin.guard,
    });
    return twin.id;
  }

  const id = newId();
  db.insert(lessons)
    .values({ ...draft, id, source })
    .run();
  retireSurplus(db, repositoryId, surplus);
  if (surplus(lessonRows(db, activeIn(repositoryId))).length === 0) return id;
  throw new Problem(
    'conflict',
    'The lessons that people wrote or pinned fill the budget. Retire or unpin one, or raise lessons.budget in burnish.json.',
  );
}

/** Returns its id. Like a run, an agent pins nothing, and brings back nothing that is retired for good. */
export function addByAgent(db: Database, { surplus, ...draft }: NewLesson): string {
  const { repositoryId, text } = draft;
  const twins = twinsOf(db, repositoryId, text);
  const twin = twins.find(({ status }) => status !== 'retired') ?? twins[0];
  if (twin && twin.status !== 'retired') return twin.id;
  if (twin) {
    throw new Problem(
      'conflict',
      `Lesson ${twin.id} said the same, and is retired (${twin.retiredBecause}). Only a person can bring it back, with \`burnish lessons add\`.`,
    );
  }

  const id = newId();
  db.insert(lessons)
    .values({ ...draft, id, source: 'agent' })
    .run();
  if (!retireSurplus(db, repositoryId, surplus).includes(id)) return id;
  throw new Problem(
    'conflict',
    "Proven lessons and people's own fill the budget. Retire one, or raise lessons.budget in burnish.json.",
  );
}

/** The lessons that say the same, and are active, proposed or retired for good. */
export function twinsOf(db: Database, repositoryId: number, text: string) {
  const fingerprint = fingerprintOf(text);
  const counts = or(ne(lessons.status, 'retired'), inArray(lessons.retiredBecause, FINAL));
  return db
    .select()
    .from(lessons)
    .where(and(eq(lessons.repositoryId, repositoryId), counts))
    .all()
    .filter((lesson) => fingerprintOf(lesson.text) === fingerprint);
}
