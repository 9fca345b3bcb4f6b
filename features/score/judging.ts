// The judge as an errand: in this process, or on a worker if there is a fleet.
import { Problem } from '../../config/problem.ts';
import { judge, type Verdict } from '../../graph/judge/judge.ts';
import type { Unjudged } from '../../graph/judge/set-up.ts';
import type { Change, Terms } from '../../graph/judge/terms.ts';
import type { Loan } from '../../graph/worktrees.ts';
import { type Errand, requireWorker, runErrand } from '../../jobs/fleet/ask.ts';
import { type Fault, toFault } from '../../jobs/fleet/protocol.ts';
import type { Project } from '../../jobs/project.ts';

type Judging = { change: Change; terms: Partial<Terms>; pool: string };
type PlainVerdict = Extract<Verdict, { status: 'judged' }> | { status: Unjudged['status']; problem: Fault };

export const JUDGING: Errand<Judging, PlainVerdict> = {
  name: 'judge',
  kind: 'grading',
  async run({ change, terms, pool }, { project, signal }) {
    const verdict = await judge({ ...project, pool, signal }, change, terms);
    return verdict.status === 'judged' ? verdict : { ...verdict, problem: toFault(verdict.problem) };
  },
};

/** As `judge`, for a change between two commits. Only on this machine does the `log` hear of the checks. */
export async function judgeCommits(
  project: Project & Pick<Loan, 'pool' | 'signal' | 'log'>,
  change: Change,
  terms: Partial<Terms>,
): Promise<Verdict> {
  const { pool, signal } = project;
  const { from, to, merge } = change;
  const commits = [from, to, terms.trusted, terms.gateBase, merge?.base, ...(merge?.peoplesHeads ?? [])];
  await requireWorker(project);
  const asking = { project, signal, commits: commits.flatMap((commit) => commit ?? []) };
  const verdict = await runErrand(JUDGING, { change, terms, pool }, asking);
  if (verdict.status === 'judged') return verdict;
  return { ...verdict, problem: new Problem(verdict.problem.kind, verdict.problem.message) };
}
