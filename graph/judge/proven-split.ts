// Parts a change into its tests and its code, without running anything.
import type { Failure } from '../../shapes/check.ts';
import { type ChangedText, readChange } from '../../workspace/checks/change.ts';
import { isConfiguration } from '../../workspace/checks/frozen/configuration.ts';
import { holdsTests, liveTestsIn } from '../../workspace/checks/lost-tests/read-tests.ts';
import { lostTest } from '../../workspace/checks/lost-tests/test-case.ts';
import { isCode } from '../../workspace/file-kinds.ts';
import type { Range } from '../../workspace/git/diff.ts';
import { type Edit, editTree, entriesOf } from '../../workspace/git/edit-tree.ts';
import type { Git } from '../../workspace/git/git.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { isManifest } from '../../workspace/runtime/manifests.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { belongsToTests } from '../../workspace/test-files.ts';
import { splitRust } from './proven-rust.ts';

const SLOW_TO_BUILD = /\.(rs|java|kt|scala|cs|swift|c|cc|cpp)$/;
/** Python's and Rust's doctests, and vitest's tests in the source. */
const TEST_IN_CODE = /^\s*(>>> |\/\/[/!].*\bassert)|import\.meta\.vitest/;

export interface Split {
  hasCode: boolean;
  /** The author's new and changed files on the tests' side, fixtures and helpers too. */
  files: string[];
  /** The tests that those files declare. */
  tests: Required<Pick<Failure, 'file' | 'test'>>[];
  /** The change also adds tests that cannot be had without its code. */
  isPartial: boolean;
  /** Another worktree could run its tests with nothing to install, or to compile from the start. */
  isLight: boolean;
  trees(): Promise<Trees>;
}

export interface Trees {
  withCode: string;
  /** The base's code, with the change's tests, dependencies and configuration. */
  withoutCode: string;
  /** The same with the base's dependencies. Given only if the change takes any away, which the base's code may need. */
  withOldManifests?: string;
}

/** The files of `acceptance` are the user's. */
export async function splitChange(git: Git, range: Range, acceptance: string[]): Promise<Split> {
  const changed = await changedFiles(git, range.from, range.to);
  const texts = await readChange(git, range, (file) => languageOf(file) !== undefined || isManifest(file));
  const declaring = new Set(
    texts.filter(({ path, after }) => !path.endsWith('.rs') && holdsTests(path, after)).map(({ path }) => path),
  );
  const isTests = (file: string) => belongsToTests(file) || declaring.has(file) || acceptance.includes(file);
  const product = changed.map(({ path }) => path).filter((file) => !isTests(file));
  const code = new Set(product.filter(isCode));
  const sources = texts.filter(({ path }) => code.has(path));
  const rust = await splitRust(sources.filter(({ path }) => path.endsWith('.rs')));

  const deleted = new Set(changed.flatMap(({ before, after }) => (after ? [] : [before])));
  const written = changed.filter(({ path, after }) => after && isTests(path));
  const foreign = new Set(
    written
      .filter(({ path, before, after }) => acceptance.includes(path) || (!before && deleted.has(after)))
      .map(({ path }) => path),
  );
  const own = written.map(({ path }) => path).filter((file) => !foreign.has(file));
  const withTests = texts.filter(({ path }) => isTests(path) || rust.tested.includes(path));
  const declared = await liveTestsIn(
    withTests.flatMap(({ path, after }): [string, string][] =>
      after && holdsTests(path, after) ? [[path, after]] : [],
    ),
  );

  async function trees(): Promise<Trees> {
    const atBase = await entriesOf(git, range.from);
    const undo = (files: string[]) => files.map((path): Edit => ({ path, entry: atBase.get(path) }));
    const edit = (tree: string, edits: Edit[]) => (edits.length > 0 ? editTree(git, tree, edits) : tree);
    // The user's tests, and those that only moved, would fail too, and keep the author's from running.
    const others = new Set(declared.map(({ file }) => file).filter((file) => foreign.has(file)));
    const withCode = await edit(
      range.to,
      [...others].map((path) => ({ path })),
    );
    const undone = product.filter((file) => !isManifest(file) && !isConfiguration(file, false));
    const withoutCode = await edit(withCode, [...undo(undone), ...rust.edits]);
    if (!texts.some((file) => isManifest(file.path) && losesLines(file))) return { withCode, withoutCode };
    return { withCode, withoutCode, withOldManifests: await edit(withoutCode, undo(product.filter(isManifest))) };
  }

  return {
    hasCode: code.size > rust.onlyTested,
    files: [...own, ...rust.tested],
    tests: declared.filter(({ file }) => !foreign.has(file)).map((test) => lostTest(test, 'skipped')),
    isPartial: rust.isPartial || sources.some(addsTestInCode),
    isLight: !changed.some(({ path }) => isManifest(path) || SLOW_TO_BUILD.test(path)),
    trees,
  };
}

function addsTestInCode({ before = '', after = '' }: ChangedText): boolean {
  const old = new Set(before.split('\n'));
  return after.split('\n').some((line) => TEST_IN_CODE.test(line) && !old.has(line));
}

function losesLines({ before = '', after = '' }: ChangedText): boolean {
  const linesOf = (text: string) => text.split('\n').map((line) => line.trim().replace(/,$/, ''));
  const kept = new Set(linesOf(after));
  return linesOf(before).some((line) => line !== '' && !kept.has(line));
}
