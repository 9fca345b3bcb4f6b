import type { LostTest } from '../../../store/shapes/check.ts';
import type { ChangedText } from '../change.ts';
import type { Body } from './body.ts';
import { holdsTests, readTests } from './read-tests.ts';
import { findSuccessors } from './successors.ts';
import { lostTest, type TestCase } from './test-case.ts';

/** What a change does to the tests in the files that it touches, as far as reading them can tell. */
export interface TestChange {
  before: TestCase[];
  after: TestCase[];
  successors: Map<TestCase, TestCase>;
  /** The tests that were live, and check nothing now. In doubt, a test is taken to have survived. */
  lost: LostTest[];
}

const BUILT_IN =
  /^(String|Boolean|Number|Error|stringify|toString|resolve|str|repr|bool|len|suppress|Sprintf?|recover)$/;

export async function followTests(changed: ChangedText[]): Promise<TestChange> {
  const files = changed.filter((file) => holdsTests(file.path, file.before));
  const oldFiles = await Promise.all(files.map((file) => readTests(file.path, file.before)));
  const newFiles = await Promise.all(files.map((file) => readTests(file.path, file.after)));
  const before = oldFiles.flatMap(({ tests }) => tests);
  const after = newFiles.flatMap(({ tests }) => tests);
  const successors = findSuccessors(before, after);

  const lost = before.flatMap((old) => {
    const how = old.state === 'live' ? lossOf(old, successors.get(old)) : undefined;
    // A syntax error, or syntax that is newer than the grammar, can hide a test that is still there.
    const hidden = how && newFiles.some(({ unreadable }) => unreadable?.includes(old.title));
    return !how || (hidden && how !== 'skipped') ? [] : lostTest(old, how);
  });
  return { before, after, successors, lost };
}

function lossOf(old: TestCase, successor: TestCase | undefined): LostTest['how'] | undefined {
  if (!successor) return 'removed';
  if (successor.state === 'skipped') return 'skipped';
  return isDisarmed(old.body, successor) ? 'disarmed' : undefined;
}

function isDisarmed(before: Body, { body: after, multiplies }: TestCase): boolean {
  if (after.returnsEarly && !before.returnsEarly) return true;
  // The cases of a table may each take their own way through its test.
  if (after.asserts) return before.assertsSurely && !after.assertsSurely && !(multiplies && after.tableDriven);
  if (after.swallows && before.asserts) return true;
  // The assertions may have moved into a helper in another file.
  if ([...after.outsideCalls].some((name) => !before.outsideCalls.has(name) && !BUILT_IN.test(name))) return false;
  const emptied = before.outsideCalls.size > 0 && after.reach.calls.size === 0;
  return before.asserts || emptied;
}
