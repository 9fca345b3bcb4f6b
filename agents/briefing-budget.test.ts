import { expect, test } from 'vitest';
import { describeRecalled } from './briefing.ts';
import { fitToBudget } from './briefing-budget.ts';

const many = (count, make) => Array.from({ length: count }, (_, i) => make(`${i} ${'word '.repeat(30)}`, i));
const lessonsOf = (source) => many(300, (text) => ({ text: source + text, source, paths: [] }));
const FULL = {
  rules: [{ path: 'AGENTS.md', text: 'Be good.\n'.repeat(9000), scope: [], specificity: 0 }],
  lessons: [...lessonsOf('person'), ...lessonsOf('run')],
  entries: many(50, (text) => ({ path: 'learnings.md', context: [], text })),
  files: many(50, (why, i) => ({ file: `${i}.ts`, why })),
  precedents: many(50, (subject) => ({ commit: 'abcdef0', subject, files: [] })),
  companions: many(50, (_, i) => ({ file: `${i}.ts`, with: 'a.ts', together: 9, of: 9 })),
  conventions: many(50, (text) => ({ kind: 'guide', source: 'CONTRIBUTING.md', text })),
  helpers: many(50, (text) => ({ file: 'a.ts', symbol: 'a', startLine: 1, text })),
  example: { title: 'Commit', text: '+code\n'.repeat(9000) },
};

test.each([24_000, 8000])('with too much of everything, each part has its place in %i characters', (budget) => {
  const fitted = fitToBudget(FULL, budget);
  const text = `${fitted.rules.text}\n\n${describeRecalled(fitted)}`;
  expect(text.length).toBeLessThanOrEqual(budget);
  expect(text.length).toBeGreaterThan(budget * 0.85);
  expect(text.match(/^## /gm)).toHaveLength(9);
});

test('the room that a part leaves goes to corrections first, and to the rules last', () => {
  const correctionsIn = (found) =>
    fitToBudget(found, 24_000).lessons.filter(({ source }) => source === 'person').length;
  expect(correctionsIn({ ...FULL, rules: [] })).toBeGreaterThan(2.5 * correctionsIn(FULL));
  const alone = { ...FULL, lessons: [], helpers: [], entries: [], example: undefined };
  expect(fitToBudget(alone, 24_000).rules.text.length).toBeGreaterThan(
    1.4 * fitToBudget(FULL, 24_000).rules.text.length,
  );
});
