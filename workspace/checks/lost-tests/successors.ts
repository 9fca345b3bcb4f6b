import { groupBy } from '../../../config/group-by.ts';
import { pairUp, shortlists } from '../../../config/shortlists.ts';
import { absorbs, likeness, signsOfAbsorbing, signsOfLikeness } from './likeness.ts';
import type { TestCase } from './test-case.ts';

type Key = (test: TestCase) => unknown[];

const BY_NAME: Key[] = [
  ({ file, names, body }) => [file, names, body.code],
  ({ title, body }) => [title, body.code],
  ({ file, names }) => [file, names],
];
const BY_PART: Key[] = [({ body }) => [body.code], ({ file, title }) => [file, title], ({ names }) => [names]];
const MOST_ABSORBERS = 100;

/**
 * Finds what became of each test, by the surest sign first. A test that is missing from the result has no successor.
 * Only a test that absorbs others can succeed more than one.
 */
export function findSuccessors(before: TestCase[], after: TestCase[]): Map<TestCase, TestCase> {
  const successors = new Map<TestCase, TestCase>();
  const unpaired = new Set(before);
  const unclaimed = new Set(after);

  function pair(old: TestCase, successor: TestCase | undefined): void {
    if (!successor) return;
    successors.set(old, successor);
    unpaired.delete(old);
    unclaimed.delete(successor);
  }

  function pairByKey(key: Key, candidates: TestCase[]): void {
    const textOf = (test: TestCase) => JSON.stringify(key(test));
    const free = candidates.filter((test) => unclaimed.has(test));
    const byKey = groupBy(free, textOf);
    for (const old of unpaired) pair(old, byKey.get(textOf(old))?.shift());
  }

  function pairByContent(candidates: TestCase[]): void {
    for (const key of BY_PART) pairByKey(key, candidates);
    const free = candidates.filter((test) => unclaimed.has(test));
    const scorerOf = (old: TestCase) => (candidate: TestCase) => likeness(old, candidate);
    for (const [old, successor] of pairUp([...unpaired], free, { signsOf: signsOfLikeness, scorerOf }))
      pair(old, successor);
  }

  for (const key of BY_NAME) pairByKey(key, after);
  // What is left are the tests that could be lost. A helper must not take a renamed test's successor.
  for (const old of unpaired) if (old.state !== 'live') unpaired.delete(old);

  const running = after.filter((test) => test.state !== 'skipped');
  pairByContent(running);
  const unchanged = new Set(before.map(contentOf));
  const changed = running.filter((test) => !unchanged.has(contentOf(test)));
  for (const [old, shortlist] of shortlists([...unpaired], changed, { ...signsOfAbsorbing(), most: MOST_ABSORBERS })) {
    const absorbing = shortlist.find((test) => absorbs(test, old));
    pair(old, absorbing);
  }
  pairByContent(after.filter((test) => test.state === 'skipped'));
  return successors;
}

function contentOf({ body }: TestCase): string {
  return JSON.stringify([
    body.code,
    ...body.reach.flatMap(({ literals, digest }) => (literals.size > 0 ? digest : [])),
  ]);
}
