import type { ActiveLesson } from '../../store/tables/lessons.ts';
import { termsOf } from '../terms.ts';

/** Words that any request or lesson may hold, whatever it is about. */
const GENERIC = new Set(
  termsOf(
    'add always also change code create existing file fix implement instead make need never new please src update use write',
  ),
);

/** A word of the request that taught a lesson is weaker evidence than a word of the lesson itself. */
const SOURCE_WEIGHT = 0.4;
const MINIMUM_EVIDENCE = 1;

/** The lessons that bear on `topic`, most relevant first; among equals, in the order given. */
export function relevantLessons(lessons: ActiveLesson[], topic: string): ActiveLesson[] {
  const wanted = new Set(termsOf(topic).filter((term) => !GENERIC.has(term)));
  const matches = lessons.map((lesson) => {
    const shared = new Map<string, number>();
    for (const term of termsOf(lesson.request ?? '')) if (wanted.has(term)) shared.set(term, SOURCE_WEIGHT);
    for (const term of termsOf(lesson.text)) if (wanted.has(term)) shared.set(term, 1);
    return { lesson, shared: [...shared] };
  });

  const holders = new Map<string, number>();
  for (const [term] of matches.flatMap((match) => match.shared)) holders.set(term, (holders.get(term) ?? 0) + 1);
  const rarity = (term: string) => Math.log(1 + lessons.length / (holders.get(term) ?? 1));

  return matches
    .filter(({ shared }) => shared.reduce((sum, [, weight]) => sum + weight, 0) >= MINIMUM_EVIDENCE)
    .map(({ lesson, shared }) => ({
      lesson,
      score: shared.reduce((sum, [term, weight]) => sum + weight * rarity(term), 0),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ lesson }) => lesson);
}
