import type { JudgedAttempt, RunRecord } from '../../store/tables/datasets/records.ts';
import { isCode } from '../../workspace/file-kinds.ts';
import type { Git } from '../../workspace/git/git.ts';
import { toLines } from '../../workspace/git/quoting.ts';
import { globsMatcher } from '../../workspace/globs.ts';
import { isTestFile } from '../../workspace/test-files.ts';
import type { Drop } from './examples/example.ts';
import { rangeOf } from './examples/rank.ts';
import { changedBlobs, keyOf } from './git/diffs.ts';
import { heldOutIn } from './held-out/held-out.ts';
import type { Partition } from './partitions.ts';
import { guardsAnswers, type Selection } from './selection.ts';

const CHORE =
  /^((chore|ci|build|docs?|style|release)(\([^)]*\))?!?:|(bump|prepare|release)\b.*\b(version|release|dep(s|endenc\w+)|v?\d+\.\d+)|v?\d+\.\d+\.\d+\S*$)/i;

/** Sorts a page of runs, commits or tasks before any row is made of them: each is passed on, dropped or filtered out. */
export async function screen(
  { corpus, origin, holds }: Partition,
  page: RunRecord[],
  selection: Selection,
): Promise<(RunRecord | Drop | 'filtered')[]> {
  const { git } = corpus.repository;
  const isMatch = selection.paths && globsMatcher(selection.paths);
  const needsFiles = (attempt: JudgedAttempt) =>
    isMatch || holds === 'commits' || (attempt.accepted && attempt.proven === false);
  const changed = await changedBlobs(git, page.flatMap(({ attempts }) => attempts.filter(needsFiles)).map(rangeOf));
  const filesOf = (attempt: JudgedAttempt) => changed.get(keyOf(rangeOf(attempt)))?.map(({ path }) => path) ?? [];
  const authors = holds === 'commits' && !selection.includeBots ? await authorsOf(git, page) : undefined;
  const newer = guardsAnswers(selection) && (await (await heldOutIn(origin)).newerAmong(page.flatMap(datedBy)));

  return page.map((run) => {
    const files = run.task?.touched ?? run.attempts.flatMap(filesOf);
    if (isMatch && !files.some(isMatch)) return 'filtered';
    if (run.withheld) return run.withheld;
    if (authors && corpus.isBot(authors.get(run.id) ?? '')) return 'bot';
    if (run.scored && !selection.includeChores && isChore(run.scored.message, files)) return 'chore';
    if (newer && datedBy(run).some((commit) => newer.has(commit))) return 'newer';

    const isOwnTest = (file: string) => isTestFile(file) && !run.acceptance.some(({ path }) => path === file);
    const hasIdleTests = (attempt: JudgedAttempt) => attempt.proven === false && filesOf(attempt).some(isOwnTest);
    return { ...run, attempts: run.attempts.map((attempt) => ({ ...attempt, hasIdleTests: hasIdleTests(attempt) })) };
  });
}

/** The newest of the project's commits that a record's rows draw on. None for a task whose code is not from history. */
function datedBy({ task, collected, scored, base, mergedOn }: RunRecord): string[] {
  const origin = task ?? collected;
  if (!origin) return scored ? [scored.commit] : [base, ...mergedOn];
  if (origin.source === 'commit') return [origin.solution ?? origin.base];
  return origin.source === 'run' ? [origin.base] : [];
}

function isChore(message: string, files: string[]): boolean {
  return CHORE.test(message.split('\n', 1).join('').trim()) || (files.length > 0 && !files.some(isCode));
}

/** By commit. */
async function authorsOf(git: Git, commits: RunRecord[]): Promise<Map<string, string>> {
  if (commits.length === 0) return new Map();
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--format=%an <%ae>', '--stdin'];
  const output = await git.text(args, { input: toLines(commits.map(({ id }) => id)) });
  return new Map([...output.matchAll(/^commit (\w+)\n(.*)/gm)].map(([, commit = '', author = '']) => [commit, author]));
}
