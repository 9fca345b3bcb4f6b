import { expect, test } from 'vitest';
import { relevantLessons } from '../recall/lessons.ts';
import { drawFor } from './holdout.ts';

const trialOf = (shown, withheld) => ({
  shown: { runs: 400, successes: shown * 400 },
  withheld: { runs: 100, successes: withheld * 100 },
});
const LESSON = {
  paths: [],
  citations: [],
  id: 'a',
  text: 'Round invoices',
  source: 'run',
  pinned: false,
  uses: 5,
  trial: trialOf(0.5, 0.5),
};

const drawsFor = (lesson, holdout = 0.2) =>
  Array.from({ length: 2000 }, (_, run) => drawFor({ ...LESSON, ...lesson }, { runId: String(run), holdout }));
const withheldIn = (draws) => draws.filter((draw) => draw.withheld).length / draws.length;

test('an unproven lesson is withheld from its share of runs, the same on a replay and apart from other lessons', () => {
  const draws = drawsFor({});
  expect(withheldIn(draws)).toBeCloseTo(0.2, 1);
  expect(draws.every((draw) => draw.inTrial)).toBe(true);
  expect(drawsFor({})).toEqual(draws);
  expect(withheldIn(drawsFor({ id: 'b' }).filter((_, run) => draws[run].withheld))).toBeCloseTo(0.2, 1);
});

test.each([
  ['in its first five uses', { uses: 4 }, 0.2],
  ['that a person wrote', { source: 'person' }, 1],
  ['that is pinned', { pinned: true }, 1],
  ['whose guard is enforced', { guard: { enforced: true } }, 1],
  ['that is proven', { trial: trialOf(0.75, 0.5) }, 1],
  ['under a holdout of 0', {}, 0],
])('a lesson %s is always shown, and on no trial', (_, lesson, holdout) => {
  expect(drawsFor(lesson, holdout).filter((draw) => draw.withheld || draw.inTrial)).toEqual([]);
});

test('recall ranks equally relevant lessons by their evidence, and drops a harmful one unless it is pinned', () => {
  const lessons = [
    { id: 'harmful', trial: trialOf(0.25, 0.5) },
    { id: 'doubtful', trial: trialOf(0.45, 0.5) },
    { id: 'neutral' },
    { id: 'pinned', pinned: true, trial: trialOf(0.25, 0.5) },
    { id: 'proven', trial: trialOf(0.8, 0.5) },
  ].map((lesson) => ({ ...LESSON, ...lesson }));
  expect(relevantLessons(lessons, 'invoice').map(({ id }) => id)).toEqual(['proven', 'pinned', 'neutral', 'doubtful']);
});
