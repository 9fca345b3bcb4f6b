import type { LostTest } from '../../../store/shapes/check.ts';
import { type Language, languageOf, withSyntaxTree } from '../../syntax.ts';
import type { Body } from './body.ts';
import { javascriptTests } from './javascript/tests.ts';
import { pythonTests } from './python/tests.ts';
import { findSuccessors } from './successors.ts';
import type { TestCase } from './test-case.ts';

export interface ChangedFile {
  path: string;
  /** Undefined for a file that was added. */
  before?: string;
  /** Undefined for a file that was deleted. */
  after?: string;
}

/** Sample projects hold tests that the repository's own runner never collects. */
const SAMPLE = /(^|\/)(fixtures|__fixtures__|testdata)\//;

const READABLE = new Set<Language>(['typescript', 'tsx', 'javascript', 'python']);

/** The tests that ran before a change, and check nothing after it. In doubt, a test is taken to have survived. */
export async function findLostTests(files: ChangedFile[]): Promise<LostTest[]> {
  const before = await Promise.all(files.map((file) => readTests(file.path, file.before)));
  const after = await Promise.all(files.map((file) => readTests(file.path, file.after)));
  const oldTests = before.flatMap(({ tests }) => tests);
  const newTests = after.flatMap(({ tests }) => tests);
  const successors = findSuccessors(oldTests, newTests);

  return oldTests.flatMap((old) => {
    const how = old.state === 'live' ? lossOf(old, successors.get(old)) : undefined;
    // A syntax error, or syntax that is newer than the grammar, can hide a test that is still there.
    const hidden = how && after.some(({ unreadable }) => unreadable?.includes(old.title));
    if (!how || (hidden && how !== 'skipped')) return [];
    return { file: old.file, test: old.names.join(old.file.endsWith('.py') ? '::' : ' > '), how };
  });
}

/** `unreadable` is the source, when it did not parse cleanly. */
async function readTests(file: string, source?: string): Promise<{ tests: TestCase[]; unreadable?: string }> {
  const language = languageOf(file);
  if (!language || !READABLE.has(language) || source === undefined || SAMPLE.test(file)) return { tests: [] };
  return withSyntaxTree(language, source, (root) => {
    const declarations = language === 'python' ? pythonTests(root, file) : javascriptTests(root);
    const tests = declarations.map((test) => ({ ...test, file, title: test.names.at(-1) ?? '' }));
    return { tests, unreadable: root.hasError ? source : undefined };
  });
}

function lossOf(old: TestCase, successor: TestCase | undefined): LostTest['how'] | undefined {
  if (!successor) return 'removed';
  if (successor.state === 'skipped') return 'skipped';
  return isDisarmed(old.body, successor.body) ? 'disarmed' : undefined;
}

function isDisarmed(before: Body, after: Body): boolean {
  if (after.returnsEarly && !before.returnsEarly) return true;
  // The assertions may have moved into a helper in another file.
  const callsNewHelper = [...after.outsideCalls].some((name) => !before.outsideCalls.has(name));
  if (after.asserts || callsNewHelper) return false;
  const emptied = before.outsideCalls.size > 0 && after.reach.calls.size === 0;
  return before.asserts || emptied;
}
