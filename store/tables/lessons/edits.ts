import { and, eq, inArray, notInArray, or } from 'drizzle-orm';
import { Problem } from '../../../config/problem.ts';
import { fingerprintOf, isKeptByPerson, type Retirement, type StoredLesson } from '../../../shapes/learning/lesson.ts';
import type { Database } from '../../database.ts';
import { newId } from '../../ids.ts';
import { isOneOf } from '../../one-of.ts';
import { lessons } from '../../schema.ts';
import { addEvent } from '../events.ts';
import { activeIn, lessonRows } from './rows.ts';

export type LessonDraft = Pick<StoredLesson, 'text'> & Partial<Pick<StoredLesson, 'paths' | 'citations' | 'guard'>>;

export interface LessonEdits {
  add: (LessonDraft & { replaces: string[] })[];
  retire: string[];
}

/** Of all active lessons, the ids of those for which there is no room. */
export type Surplus = (active: StoredLesson[]) => string[];

/** The trial or a person has had the last word on these, and no run may teach them again. */
const FINAL: Retirement[] = ['harmful', 'person', 'adopted', 'declined'];
const NOT_KEPT_BY_PERSON = and(notInArray(lessons.source, ['person', 'correction']), eq(lessons.pinned, false));
const SPARES_PEOPLES: Retirement[] = ['replaced', 'wrong', 'harmful', 'budget'];

export interface Retiring {
  repositoryId: number;
  ids: string[];
  because: Retirement;
  replacedBy?: string;
}

/** Returns the ids of those that it retired. */
export function retireLessons(db: Database, { repositoryId, ids, because, replacedBy }: Retiring): string[] {
  const allowed = SPARES_PEOPLES.includes(because) ? NOT_KEPT_BY_PERSON : undefined;
  return db
    .update(lessons)
    .set({ status: 'retired', retiredBecause: because, replacedBy })
    .where(and(activeIn(repositoryId), isOneOf(lessons.id, ids), allowed))
    .returning({ id: lessons.id })
    .all()
    .map(({ id }) => id);
}

export function retireSurplus(db: Database, repositoryId: number, surplus: Surplus): string[] {
  return retireLessons(db, { repositoryId, ids: surplus(lessonRows(db, activeIn(repositoryId))), because: 'budget' });
}

export function applyEdits(
  db: Database,
  { id: runId, repositoryId }: { id: string; repositoryId: number },
  { add, retire, surplus }: LessonEdits & { surplus?: Surplus },
): void {
  const retired = retireLessons(db, { repositoryId, ids: retire, because: 'wrong' });
  const added: { id: string; text: string }[] = [];
  for (const { replaces, ...draft } of add) {
    const { text } = draft;
    const twins = twinsOf(db, repositoryId, text);
    const twin = twins.find(({ status }) => status === 'active');
    if (!twin && twins.length > 0) continue;

    const id = twin?.id ?? newId();
    if (!twin) {
      db.insert(lessons)
        .values({ ...draft, id, repositoryId, runId })
        .run();
      added.push({ id, text });
    }
    const ids = replaces.filter((other) => other !== id);
    retired.push(...retireLessons(db, { repositoryId, ids, because: 'replaced', replacedBy: id }));
  }
  if (surplus && added.length > 0) retired.push(...retireSurplus(db, repositoryId, surplus));
  if (added.length + retired.length > 0) addEvent(db, runId, { type: 'learned', lessons: added, retired });
}

export interface NewLesson extends LessonDraft {
  repositoryId: number;
  surplus: Surplus;
}

/** Returns its id. To write again what a run has taught is to pin that lesson. */
export function addByPerson(db: Database, { surplus, ...draft }: NewLesson): string {
  const { repositoryId, text } = draft;
  const twin = twinsOf(db, repositoryId, text).find(({ status }) => status === 'active');
  if (twin) {
    if (!isKeptByPerson(twin)) db.update(lessons).set({ pinned: true }).where(eq(lessons.id, twin.id)).run();
    return twin.id;
  }

  const id = newId();
  db.insert(lessons)
    .values({ ...draft, id, source: 'person' })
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
  const twin = twins.find(({ status }) => status === 'active') ?? twins[0];
  if (twin?.status === 'active') return twin.id;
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

/** The lessons that say the same, and are active or retired for good. */
export function twinsOf(db: Database, repositoryId: number, text: string) {
  const fingerprint = fingerprintOf(text);
  const counts = or(eq(lessons.status, 'active'), inArray(lessons.retiredBecause, FINAL));
  return db
    .select()
    .from(lessons)
    .where(and(eq(lessons.repositoryId, repositoryId), counts))
    .all()
    .filter((lesson) => fingerprintOf(lesson.text) === fingerprint);
}
