import { expect, test } from 'vitest';
import { lessonsToBrief } from './lessons.ts';

const NO_RUNS = { runs: 0, successes: 0 };
const lesson = (text, more) => ({
  text,
  source: 'correction',
  pinned: false,
  stale: false,
  paths: [],
  citations: [],
  trial: { shown: NO_RUNS, withheld: NO_RUNS },
  ...more,
});
const citing = (file, words) => ({ citations: [{ words, code: [{ file }] }] });
const OTHER = lesson('Avoid globals.', citing('lib/other.go'));

test.each([
  ['a synonym', lesson('Purge with care.', citing('lib/x.go')), { request: 'Delete old rows' }],
  [
    'the request that taught it',
    lesson('Go slowly.', { ...citing('lib/x.go'), request: 'Refund it' }),
    { request: 'Refunds' },
  ],
  ["the person's words", lesson('Go slowly.', citing('lib/x.go', 'Refunds are risky')), { request: 'Refunds' }],
  ['its paths', lesson('Go slowly.', { paths: ['db/**'] }), { files: ['db/a.sql'] }],
  ['the file that it cites', lesson('Go slowly.', citing('lib/x.go')), { files: ['lib/x.go'] }],
  ['its language', lesson('Go slowly.', citing('a.py')), { files: ['b.py'] }],
  ['code in the diff', lesson('No `any`.', citing('lib/x.go')), { diff: '+let x: any;' }],
  ['an embedder', lesson('Go slowly.', citing('lib/x.go')), { cosines: [0.1, 0.5] }],
])('a lesson comes first by %s, unless it is stale', (_, wanted, topic) => {
  const firstOf = (one) => lessonsToBrief([OTHER, one], { request: 'Anything', ...topic })[0];
  expect(firstOf(wanted)).toBe(wanted);
  expect(firstOf({ ...wanted, stale: true })).toBe(OTHER);
});

test("a run's lesson that matches nothing takes a free place unless it is for other files, which an outside Coder may open", () => {
  const [general, named, scoped] = [
    lesson('Prefer early returns.', { source: 'run' }),
    lesson('Take slugs from src/slug.js.', { source: 'run' }),
    lesson('Sort the keys.', { source: 'run', paths: ['locales/**'] }),
  ];
  const given = (reader) => lessonsToBrief([general, named, scoped], { request: 'Retry mail' }, reader);
  expect(given({ isOutside: false })).toEqual([general]);
  expect(given({ isOutside: true })).toEqual([general, scoped]);
});
