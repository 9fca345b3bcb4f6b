// Stores what the Memory agent has drawn from a run, or from people.
import { and, eq, ne, type SQL } from 'drizzle-orm';
import { isKeptByPerson } from '../../../shapes/learning/lesson.ts';
import type { Database } from '../../database.ts';
import { newId } from '../../ids.ts';
import { isOneOf } from '../../one-of.ts';
import { lessons } from '../../schema.ts';
import { addEvent } from '../events.ts';
import {
  type LessonDraft,
  NOT_KEPT_BY_PERSON,
  retireAmong,
  retireSurplus,
  type Surplus,
  twinsOf,
  updateLesson,
} from './edits.ts';

export interface LessonEdits {
  add: (LessonDraft & { replaces: string[] })[];
  retire: string[];
}

export interface Teacher {
  repositoryId: number;
  runId: string | null;
  createdBy: string | null;
  /** A proposal is a correction that waits for a person to accept it. */
  as: 'run' | 'correction' | 'proposal';
  /** The run is under way, and its events say what was learned. */
  announces?: boolean;
}

type Row = typeof lessons.$inferSelect;

/** Which lessons each teacher may replace or retire. */
const WITHIN_REACH: Record<Teacher['as'], SQL | undefined> = {
  run: and(eq(lessons.status, 'active'), NOT_KEPT_BY_PERSON),
  correction: and(ne(lessons.status, 'retired'), ne(lessons.source, 'person'), eq(lessons.pinned, false)),
  proposal: eq(lessons.status, 'proposed'),
};

/** Returns the ids of the lessons that are new, or that people have said again. */
export function applyEdits(
  db: Database,
  teacher: Teacher,
  { add, retire, surplus }: LessonEdits & { surplus?: Surplus },
): string[] {
  const { repositoryId, runId, createdBy, as, announces } = teacher;
  const reach = WITHIN_REACH[as];
  const retired = retireAmong(db, reach, { repositoryId, ids: retire, because: 'wrong' });
  const learned: { id: string; text: string }[] = [];
  for (const { replaces, ...draft } of add) {
    const twins = twinsOf(db, repositoryId, draft.text);
    const twin = twins.find(({ status }) => status !== 'retired');
    // Only a person's new word brings back what was retired for good.
    if (!twin && twins.length > 0 && as !== 'correction') continue;

    const id = twin?.id ?? newId();
    const ids = replaces.filter((other) => other !== id);
    const replaced = retireAmong(db, reach, { repositoryId, ids, because: 'replaced', replacedBy: id });
    retired.push(...replaced);
    // Proposals are replaced only to merge them.
    const merged = as === 'proposal' ? db.select().from(lessons).where(isOneOf(lessons.id, replaced)).all() : [];
    const citations = [...merged.flatMap((lesson) => lesson.citations), ...(draft.citations ?? [])];

    if (twin) updateLesson(db, id, saidAgain(twin, { ...draft, citations }, as));
    else {
      const [source, status] = [as === 'run' ? as : 'correction', as === 'proposal' ? 'proposed' : 'active'] as const;
      db.insert(lessons)
        .values({ ...draft, citations, id, repositoryId, runId, createdBy, source, status })
        .run();
    }
    if (!twin || as !== 'run') learned.push({ id, text: twin?.text ?? draft.text });
  }
  if (surplus && learned.length > 0) retired.push(...retireSurplus(db, repositoryId, surplus));
  if (announces && runId && learned.length + retired.length > 0)
    addEvent(db, runId, { type: 'learned', lessons: learned, retired });
  return [...new Set(learned.map(({ id }) => id))];
}

/** What changes in a lesson when it is taught once more. A guard that is enforced is not traded for another. */
function saidAgain(known: Row, { paths = [], citations = [], guard }: LessonDraft, as: Teacher['as']): Partial<Row> {
  const takesGuard = guard && (!known.guard || (guard.enforced && !known.guard.enforced));
  // A run must not put back in force a guard that people's dismissals have turned into advice.
  if (as === 'run') return { guard: known.guard ?? (isKeptByPerson(known) ? null : guard) };
  if (as === 'proposal') return { citations: [...known.citations, ...citations] };

  // A review that says it on three lines has repeated it once.
  const isRepeat = known.status === 'active' && isKeptByPerson(known);
  const marked = citations.map((citation, i) => (isRepeat && i === 0 ? { ...citation, repeat: true } : citation));
  return {
    status: 'active',
    source: known.source === 'person' ? 'person' : 'correction',
    citations: [...known.citations, ...marked],
    // It was needed for these files too.
    paths: known.paths.length > 0 && paths.length > 0 ? [...new Set([...known.paths, ...paths])] : [],
    guard: takesGuard ? guard : known.guard,
    stale: false,
  };
}
