// Lessons as a model reads them, within a budget.
import { firstFew } from '../config/words.ts';
import { isKeptByPerson, type StoredLesson } from '../shapes/learning/lesson.ts';
import { bullets, joinParagraphs, renderPrompt, section } from './prompt.ts';

export type ShownLesson = Pick<StoredLesson, 'id' | 'text' | 'source' | 'pinned' | 'paths' | 'stale'>;

const MOST_GLOBS = 4;
/** A bullet, and the end of its line. */
const FRAME = 3;

/** Corrections, which are all that a person wrote, corrected or pinned, and then what runs have taught. */
export function describeLessons(lessons: ShownLesson[], { withIds = false } = {}): string {
  const list = (some: ShownLesson[]) => bullets(some.map((one) => (withIds ? `[${one.id}] ` : '') + lineOf(one)));
  const corrections = lessons.filter(isKeptByPerson);
  return joinParagraphs(
    corrections.length > 0 && section('Corrections', renderPrompt('corrections'), list(corrections)),
    section('Lessons from earlier runs', list(lessons.filter((lesson) => !isKeptByPerson(lesson)))),
  );
}

export const sizeOfLesson = (lesson: ShownLesson): number => lineOf(lesson).length + FRAME;

function lineOf({ text, paths, stale }: ShownLesson): string {
  const scope = paths.length > 0 ? `(for ${firstFew(paths, MOST_GLOBS)}) ` : '';
  return `${scope}${text}${stale ? ' (The code that this was about is gone.)' : ''}`;
}

/** The first items that fit into `room` together. The very first is kept even when it alone is too large. */
export function takeWithin<T>(items: T[], room: number, sizeOf: (item: T) => number): T[] {
  let used = 0;
  return items.filter((item, i) => {
    used += sizeOf(item);
    return i === 0 || used <= room;
  });
}
