import { fingerprintOf, isKeptByPerson } from '../../shapes/learning/lesson.ts';
import type { ActiveLesson } from '../../store/tables/lessons/lessons.ts';
import { globsMatcher } from '../../workspace/globs.ts';
import { isDueToRetire } from '../lessons/curation.ts';
import { likelyEffectOf } from '../lessons/evidence.ts';
import { scoreByWords } from './shared-words.ts';

/** What lessons are chosen for. */
export interface Topic {
  request: string;
  /** The files in play, the likeliest first. */
  files?: string[];
  /** The code in play: a diff, or before there is one the functions that are nearest to the request. */
  code?: string;
}

/** A word of the request that taught a lesson is weaker evidence than a word of the lesson itself. */
const SOURCE_WEIGHT = 0.4;
/** A lesson that adds this much to success counts double, and one that takes as much away counts half. */
const DOUBLING_EFFECT = 0.2;

/** Every lesson that may be given, best first, and whether anything ties it to the topic. */
export function rankLessons(lessons: ActiveLesson[], topic: Topic): { lesson: ActiveLesson; bears: boolean }[] {
  const usable = lessons.filter((lesson) => !isDueToRetire(lesson));
  const worded = usable.map(({ text, request }) => ({ text, background: request ?? '' }));
  const scores = scoreByWords(worded, `${topic.request}\n${topic.code ?? ''}`, SOURCE_WEIGHT);
  return usable
    .map((lesson, i) => ({ lesson, score: (scores[i] ?? 0) * weightOf(lesson) }))
    .sort((a, b) => Number(a.lesson.stale) - Number(b.lesson.stale) || b.score - a.score)
    .map(({ lesson, score }) => ({ lesson, bears: score > 0 }));
}

/** The lessons that bear on `request`, best first by relevance and evidence; among equals, in the order given. */
export function relevantLessons(lessons: ActiveLesson[], request: string): ActiveLesson[] {
  return rankLessons(lessons, { request }).flatMap(({ lesson, bears }) => (bears ? [lesson] : []));
}

/** Whether the lesson's `paths` name one of `files`. */
export function isScopedTo({ paths }: Pick<ActiveLesson, 'paths'>, files: string[]): boolean {
  return paths.length > 0 && files.some(globsMatcher(paths));
}

/** Leaves out the lessons that an entry of the team's repeats. Withholding one of those would withhold nothing. */
export function undocumented(lessons: ActiveLesson[], entries: { text: string }[]): ActiveLesson[] {
  const documented = new Set(entries.map(({ text }) => fingerprintOf(text)));
  return lessons.filter(({ text }) => !documented.has(fingerprintOf(text)));
}

function weightOf(lesson: ActiveLesson): number {
  const effect = isKeptByPerson(lesson) ? DOUBLING_EFFECT : likelyEffectOf(lesson.trial);
  return 2 ** (effect / DOUBLING_EFFECT);
}
