import { Problem } from '../config/problem.ts';
import type { PastChange } from '../memory/recall/examples.ts';
import { Outcome, wasDisowned } from '../shapes/outcome.ts';
import type { CommittedRun } from '../store/tables/runs.ts';
import type { Git } from '../workspace/git/git.ts';
import { toLines } from '../workspace/git/quoting.ts';
import type { Project } from './project.ts';

/** Among these, the run behind a squash that names none is looked for. */
const LATEST_RUNS = 200;

/** Whether a commit holds a run's change that people have reverted or rejected, or of which they have excluded a pair. */
export async function isDisowned({ store, repository }: Project, change: PastChange): Promise<boolean> {
  const named = await Promise.all(change.runIds.map((id) => store.runs.row(id).catch(unlessUnknown)));
  const unlanded: CommittedRun[] = [];
  for (const run of [...named.flat(), ...(await store.runs.withCommits(repository.id, LATEST_RUNS))]) {
    const outcome = Outcome.parse(run.outcome);
    if (!wasDisowned(outcome) && !(await store.exclusions.hasAnyOf(run.id))) continue;
    if (change.runIds.includes(run.id) || outcome.landing?.commit === change.commit) return true;
    if (!outcome.landing) unlanded.push(run);
  }
  return hasAnyWritten(repository.git, unlanded, change);
}

/** The run may be another Burnish's. */
function unlessUnknown(error: unknown): [] {
  if (error instanceof Problem && error.kind === 'not-found') return [];
  throw error;
}

/** Until the night has found its landing, a squash is known by a file that is just as the run left it. */
async function hasAnyWritten(git: Git, runs: CommittedRun[], { files }: PastChange): Promise<boolean> {
  const written = files.filter(({ path, after }) => after && !/[\r\n]/.test(path));
  const pairs = runs.flatMap(({ base, commit }) => (commit ? written.map((file) => ({ base, commit, file })) : []));
  if (pairs.length === 0) return false;
  const input = toLines(pairs.flatMap(({ base, commit, file }) => [`${base}:${file.path}`, `${commit}:${file.path}`]));
  const blobs = (await git.text(['cat-file', '--batch-check=%(objectname)'], { input })).split('\n');
  return pairs.some(({ file }, i) => blobs[2 * i] !== file.after && blobs[2 * i + 1] === file.after);
}
