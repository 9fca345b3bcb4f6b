// Which lessons are worth giving, and in what order.
import { fingerprintOf, isKeptByPerson } from '../../shapes/learning/lesson.ts';
import type { ActiveLesson } from '../../store/tables/lessons/lessons.ts';
import { isDueToRetire } from '../lessons/curation.ts';
import { likelyEffectOf } from '../lessons/evidence.ts';
import { filesNamedBy, relevanceOf, type Topic } from './relevance.ts';

/** A lesson that adds this much to success counts double, and one that takes as much away counts half. */
const DOUBLING_EFFECT = 0.2;
/** Nobody has vouched for these, and more advice is not better. */
const MOST_FROM_RUNS = 8;

/** Every lesson that may be given, best first by relevance and evidence, and whether anything ties it to the topic. */
export function rankLessons(lessons: ActiveLesson[], topic: Topic): { lesson: ActiveLesson; bears: boolean }[] {
  return relevanceOf(lessons, topic)
    .filter(({ lesson }) => !isDueToRetire(lesson))
    .map((ranked) => ({ ...ranked, score: ranked.score * weightOf(ranked.lesson) }))
    .sort((a, b) => Number(a.lesson.stale) - Number(b.lesson.stale) || b.score - a.score);
}

/** The lessons that bear on `request`, best first; among equals, in the order given. */
export function relevantLessons(lessons: ActiveLesson[], request: string): ActiveLesson[] {
  return rankLessons(lessons, { request }).flatMap(({ lesson, bears }) => (bears ? [lesson] : []));
}

/**
 * All corrections, and then a few from runs: those that bear on the topic, and in the places left any that might,
 * since no choice of words finds them all. One with paths can wait for its files, unless the reader is outside.
 */
export function lessonsToBrief(lessons: ActiveLesson[], topic: Topic, { isOutside = false } = {}): ActiveLesson[] {
  const ranked = rankLessons(lessons, topic);
  const mightBear = (lesson: ActiveLesson) =>
    !lesson.stale && (lesson.paths.length > 0 ? isOutside : filesNamedBy(lesson).length === 0);
  const sure = ranked.filter(({ lesson, bears }) => bears || isKeptByPerson(lesson));
  const possible = ranked.filter((one) => !sure.includes(one) && mightBear(one.lesson));
  return correctionsFirst([...sure, ...possible], MOST_FROM_RUNS);
}

/** The order in which ranked lessons get room: the pinned, other corrections, and `most` from runs. Of each, the stale last. */
export function correctionsFirst(ranked: { lesson: ActiveLesson }[], most: number): ActiveLesson[] {
  const lessons = ranked
    .map(({ lesson }) => lesson)
    .sort((a, b) => Number(b.pinned) - Number(a.pinned) || Number(a.stale) - Number(b.stale));
  return [...lessons.filter(isKeptByPerson), ...lessons.filter((lesson) => !isKeptByPerson(lesson)).slice(0, most)];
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
