import { isUtf8 } from 'node:buffer';
import type { Project } from '../../../jobs/project.ts';
import { isVague, requestIn } from '../../../rewards/datasets/scored/request.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Skip } from '../../../shapes/evals/suite.ts';
import type { TestFile } from '../../../shapes/hidden-tests.ts';
import { readChange } from '../../../workspace/checks/change.ts';
import { isCode } from '../../../workspace/file-kinds.ts';
import { entriesOf } from '../../../workspace/git/edit-tree.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { blobSizes, type ChangedFile, changedFiles, readBlobs } from '../../../workspace/git/trees.ts';
import { belongsToTests } from '../../../workspace/test-files.ts';
import { taskIdOf } from '../tasks/suite.ts';
import { type Commit, commitsIn, subjectOf } from './history.ts';
import { interfaceOf, withInterface } from './interface.ts';

const MOST_CODE_FILES = 20;
const MOST_TEST_BYTES = 2_000_000;

/** A task that has yet to be proven. */
export type Candidate = Omit<EvalTask, 'split' | 'failToPass' | 'standard'> & { solution: string };

/** What can be told of a commit without running anything. */
export async function candidateOf(project: Project, commit: Commit): Promise<Candidate | Skip> {
  const { git } = project.repository;
  const [base, merged] = commit.parents;
  if (!base) return { reason: 'no-parent', detail: 'It has no parent in this clone.' };
  const { tests, code, touched } = sortFiles(await changedFiles(git, base, commit.hash));
  if (tests.length === 0) return { reason: 'no-tests', detail: 'It adds or changes no test.' };
  if (code.length === 0) return { reason: 'no-code', detail: 'It changes tests, but no code.' };

  if (/^revert\b/i.test(subjectOf(commit))) return { reason: 'revert', detail: 'Its answer is in the history.' };
  const hidden = code.find(project.isHidden);
  if (hidden) return { reason: 'out-of-reach', detail: `It changes ${hidden}, which is hidden from the Coder.` };
  if (code.length > MOST_CODE_FILES) return { reason: 'too-large', detail: `It changes ${code.length} files of code.` };
  const sizes = await blobSizes(
    git,
    tests.flatMap(({ after }) => after ?? []),
  );
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  if (bytes > MOST_TEST_BYTES) return { reason: 'too-large', detail: `Its tests and fixtures take ${bytes} bytes.` };

  const branch = merged ? (await commitsIn(git, ['--no-merges', merged, `^${base}`])).reverse() : [];
  if (await holdsCandidate(git, branch)) return { reason: 'merge', detail: 'Its commits are tried one by one.' };

  const range = { from: base, to: commit.hash };
  const changes = await readChange(git, range, (file) => code.includes(file) || belongsToTests(file));
  const answer = changes.filter(({ path }) => code.includes(path));
  const request = requestIn(
    [commit, ...branch].map(({ message }) => message),
    answer,
  );
  const names = await interfaceOf(git, base, { code: answer, tests: changes.filter((file) => !answer.includes(file)) });
  if (!request || (isVague(request) && names.length === 0)) {
    return { reason: 'no-message', detail: 'Its message does not say what is wanted.' };
  }

  const baseAt = Number(await git.text(['log', '-1', '--no-show-signature', '--format=%ct', base, '--'])) * 1000;
  const firstWritten = Math.min(baseAt, ...[commit, ...branch].map(({ authoredAt }) => authoredAt));
  return {
    id: taskIdOf(commit.hash),
    source: 'commit',
    prompt: project.scrub(withInterface(request, names)).toWellFormed(),
    base,
    solution: commit.hash,
    ...(await readTestFiles(git, commit.hash, changes.map(({ path }) => path).filter(belongsToTests))),
    touched,
    runId: null,
    knownUntil: new Date(firstWritten).toISOString(),
  };
}

function sortFiles(files: ChangedFile[]) {
  const touched = files.map(({ path }) => path).filter((path) => !belongsToTests(path));
  return {
    tests: files.filter(({ path, after }) => after && belongsToTests(path)),
    code: touched.filter(isCode),
    touched,
  };
}

/** A merge stands for its branch only where tests and code came in separate commits, so no fix makes two tasks. */
async function holdsCandidate(git: Git, branch: Commit[]): Promise<boolean> {
  for (const { hash, parents } of branch) {
    const { tests, code } = sortFiles(parents[0] ? await changedFiles(git, parents[0], hash) : []);
    if (tests.length > 0 && code.length > 0) return true;
  }
  return false;
}

async function readTestFiles(git: Git, commit: string, paths: string[]) {
  const entries = await entriesOf(git, commit);
  const blobs = await readBlobs(
    git,
    paths.flatMap((path) => entries.get(path)?.object ?? []),
  );
  const tests = paths.flatMap((path): TestFile | [] => {
    const { object = '', mode } = entries.get(path) ?? {};
    const bytes = blobs.get(object);
    if (!bytes) return [];
    const encoding = isUtf8(bytes) ? undefined : 'base64';
    return { path, content: bytes.toString(encoding), encoding, mode: mode === '100644' ? undefined : mode };
  });
  return { tests, removedTests: paths.filter((path) => !entries.has(path)) };
}
