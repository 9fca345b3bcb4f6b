import { onceEach } from '../../../config/once-each.ts';
import { type Body, type Part, reaches } from './body.ts';
import type { TestCase } from './test-case.ts';

const SAME_VOCABULARY = 0.6;
const FILLER = new Set('a an and be for in is it of on or should test that the to when with work return'.split(' '));

/** How many of the tests that reach one part are put forward for what it holds. Any of them would serve. */
const TESTS_PER_PART = 8;

const termsOf = onceEach(({ own }: Body) => new Set([...own.calls, ...own.literals]));

/** Without the names of what it calls, which tests of one function have in common. */
const titleWords = onceEach(({ title, body }: TestCase) => {
  const called = new Set([...body.own.calls].flatMap(wordsOf));
  return new Set(wordsOf(title).filter((word) => !FILLER.has(word) && !called.has(word)));
});

/** Defined when `after` could be `before`, renamed and edited. The higher, the likelier. */
export function likeness(before: TestCase, after: TestCase): number | undefined {
  const [old, now] = [before.body, after.body];
  const vocabulary = overlap(termsOf(old), termsOf(now));
  const literals = overlap(old.own.literals, now.own.literals);
  const title = overlap(titleWords(before), titleWords(after));
  const subjectRenamed = literals === 1 && title > 0;
  // Calling the same function is not enough, as every test in a file may do so.
  const isSameCase = () => (literals > 0 || title > 0) && sharesSubject(before, after);
  return vocabulary >= SAME_VOCABULARY || subjectRenamed || isSameCase() ? vocabulary + title : undefined;
}

/** Two tests that share none of these have no likeness. */
export function signsOfLikeness(test: TestCase): string[] {
  return [...termsOf(test.body), ...titleWords(test)];
}

/** Whether the case that `before` tested is now a row of `after`, or some of its assertions. */
export function absorbs(after: TestCase, before: TestCase): boolean {
  const { tableDriven, tableIsElsewhere } = after.body;
  const literals = before.body.own.literals;
  const kept = [...literals].filter((literal) => reaches(after.body, 'literals', literal)).length;
  // A row has no use for a literal such as an assertion's message.
  const keepsCase = kept === literals.size || (tableDriven && kept * 2 >= literals.size);
  return (keepsCase || tableIsElsewhere) && sharesSubject(before, after);
}

/** What a test tends to share with one that absorbs it. */
export function signsOfAbsorbing() {
  const askers = new Map<Part, number>();
  const isAmongFirst = (part: Part) => {
    const before = askers.get(part) ?? 0;
    askers.set(part, before + 1);
    return before < TESTS_PER_PART;
  };
  const withTableElsewhere = (name: string) => `elsewhere ${name}`;
  return {
    signsOf: ({ body }: TestCase) => [...termsOf(body), ...[...body.own.calls].map(withTableElsewhere)],
    signsOfCandidate({ body }: TestCase) {
      const parts = body.reach.filter(isAmongFirst);
      const subjects = parts.flatMap(({ calls, names }) => [...calls, ...names]);
      const literals = parts.flatMap((part) => [...part.literals]);
      return [...subjects, ...literals, ...(body.tableIsElsewhere ? subjects.map(withTableElsewhere) : [])];
    },
  };
}

/** One of them may only name the function under test: as a column of its table, or to hand it to a helper. */
function sharesSubject({ body: old }: TestCase, { body: now }: TestCase): boolean {
  const callsWhatIsNamed = (caller: Body, other: Body) =>
    other.reach.some(({ names }) => meet(caller.own.calls, names));
  return (
    callsWhatIsNamed(old, now) ||
    callsWhatIsNamed(now, old) ||
    old.reach.some((left) => now.reach.some((right) => meet(left.calls, right.calls)))
  );
}

function wordsOf(text: string): string[] {
  const words = text.match(/\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+/gu) ?? [];
  return words.map((word) => word.toLowerCase().replace(/(?<=...)s$/, ''));
}

/** Dice's coefficient: 0 with nothing in common, 1 when equal. */
function overlap(left: Set<string>, right: Set<string>): number {
  return (2 * countShared(left, right)) / (left.size + right.size || 1);
}

function meet(left: Set<string>, right: Set<string>): boolean {
  return countShared(left, right) > 0;
}

function countShared(left: Set<string>, right: Set<string>): number {
  if (left.size > right.size) return countShared(right, left);
  let shared = 0;
  for (const term of left) if (right.has(term)) shared++;
  return shared;
}
