// Lessons as a model reads them, within a budget.
import { firstFew } from '../config/words.ts';
import { isKeptByPerson, type StoredLesson } from '../shapes/learning/lesson.ts';
import { oneLine } from '../workspace/shell/clip.ts';
import { bullets, joinParagraphs, renderPrompt, section } from './prompt.ts';

export type ShownLesson = Pick<StoredLesson, 'id' | 'text' | 'source' | 'pinned' | 'paths' | 'stale'>;

const MOST_GLOBS = 4;
/** A bullet, and the end of its line. */
const FRAME = 3;

/** Of the corrections that did not fit, the first few are named by their starts. */
const NAMED = { most: 8, characters: 60 };

/** Corrections, which are all that a person wrote, corrected or pinned, and then what runs have taught. */
export function describeLessons(
  lessons: ShownLesson[],
  { withIds = false, omitted = [] }: { withIds?: boolean; omitted?: ShownLesson[] } = {},
): string {
  const list = (some: ShownLesson[]) => bullets(some.map((one) => (withIds ? `[${one.id}] ` : '') + lineOfLesson(one)));
  const corrections = joinParagraphs(list(lessons.filter(isKeptByPerson)), nameOmitted(omitted));
  return joinParagraphs(
    corrections && section('Corrections', renderPrompt('corrections'), corrections),
    section('Lessons from earlier runs', list(lessons.filter((lesson) => !isKeptByPerson(lesson)))),
  );
}

/** The first corrections that fit into `room`, together with the line that names the rest. */
export function fitCorrections<Lesson extends ShownLesson>(all: Lesson[], room: number) {
  const fitting = takeWithin(all, room, sizeOfLesson);
  const kept = takeWithin(all, room - nameOmitted(all.slice(fitting.length)).length, sizeOfLesson);
  const naming = nameOmitted(all.slice(kept.length)).length;
  return { kept, size: kept.reduce((sum, lesson) => sum + sizeOfLesson(lesson), naming) };
}

function nameOmitted(omitted: ShownLesson[]): string {
  const starts = omitted.map(({ text }) => `"${oneLine(text, NAMED.characters)}"`);
  return omitted.length > 0 ? `[… ${omitted.length} more did not fit: ${firstFew(starts, NAMED.most)}]` : '';
}

export const sizeOfLesson = (lesson: ShownLesson): number => lineOfLesson(lesson).length + FRAME;

export function lineOfLesson({ text, paths, stale }: ShownLesson): string {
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
