import type { Vocabulary } from './scan.ts';
import type { TestCase } from './test-case.ts';

const SAME_VOCABULARY = 0.6;
const FILLER = new Set('a an and be for in is it of on or should test that the to when with work return'.split(' '));

/** Above 0 when `after` could be `before`, renamed and edited. The higher, the likelier. */
export function likeness(before: TestCase, after: TestCase): number {
  const [old, now] = [before.body, after.body];
  const vocabulary = overlap(termsOf(old.own), termsOf(now.own));
  const literals = overlap(old.own.literals, now.own.literals);
  const title = overlap(titleWords(before), titleWords(after));
  // Calling the same function is not enough, as every test in a file may do so.
  const sameCase = sharesSubject(before, after) && (literals > 0 || title > 0);
  const subjectRenamed = literals === 1 && title > 0;
  return vocabulary >= SAME_VOCABULARY || sameCase || subjectRenamed ? 1 + vocabulary + title : 0;
}

/** Whether the case that `before` tested is now a row of `after`, or some of its assertions. */
export function absorbs(after: TestCase, before: TestCase): boolean {
  const { reach, tableDriven, tableIsElsewhere } = after.body;
  const literals = before.body.own.literals;
  const kept = countShared(literals, reach.literals);
  // A row has no use for a literal such as an assertion's message.
  const keepsCase = kept === literals.size || (tableDriven && kept * 2 >= literals.size);
  return sharesSubject(before, after) && (keepsCase || tableIsElsewhere);
}

/** One of them may only name the function under test: as a column of its table, or to hand it to a helper. */
function sharesSubject({ body: old }: TestCase, { body: now }: TestCase): boolean {
  const calledByBoth = countShared(old.reach.calls, now.reach.calls);
  return calledByBoth + countShared(old.own.calls, now.names) + countShared(now.own.calls, old.names) > 0;
}

function termsOf({ calls, literals }: Vocabulary): Set<string> {
  return new Set([...calls, ...literals]);
}

/** Without the names of what it calls, which tests of one function have in common. */
function titleWords({ title, body }: TestCase): Set<string> {
  const called = new Set([...body.own.calls].flatMap(wordsOf));
  return new Set(wordsOf(title).filter((word) => !FILLER.has(word) && !called.has(word)));
}

function wordsOf(text: string): string[] {
  const words = text.match(/\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+/gu) ?? [];
  return words.map((word) => word.toLowerCase().replace(/(?<=...)s$/, ''));
}

/** Dice's coefficient: 0 with nothing in common, 1 when equal. */
function overlap(left: Set<string>, right: Set<string>): number {
  return (2 * countShared(left, right)) / (left.size + right.size || 1);
}

function countShared(left: Set<string>, right: Set<string>): number {
  return [...left].filter((term) => right.has(term)).length;
}
