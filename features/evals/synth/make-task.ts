import { tamperingIn } from '../../../graph/judge/cheats.ts';
import { namesOf } from '../../../graph/judge/standard.ts';
import { runErrand } from '../../../jobs/fleet/ask.ts';
import type { Project } from '../../../jobs/project.ts';
import type { Failure } from '../../../shapes/check.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Miss } from '../../../shapes/evals/suite.ts';
import { commitTree } from '../../../workspace/git/refs.ts';
import { brokenTexts, functionIds } from './candidate.ts';
import { FAULT_RUN } from './errands.ts';
import type { LabKey } from './lab.ts';
import type { Ledger } from './ledger.ts';
import type { Planned } from './plan.ts';
import type { Measure } from './prove.ts';
import { withTexts } from './sources.ts';
import { symptomOf } from './symptom.ts';

/** The commit that tasks are made from. */
export interface Origin {
  commit: string;
  tree: string;
  committedAt: string;
}

export interface Making {
  project: Project;
  origin: Origin;
  ledger: Ledger;
  lab: LabKey;
  measure: Measure;
  signal: AbortSignal;
  /** Gives a prompt in other words. */
  reword?(symptom: string): Promise<string>;
}

/** Takes one candidate from the cheapest question to the dearest. */
export async function makeTask(making: Making, candidate: Planned): Promise<EvalTask | Miss> {
  const { project, origin, ledger, lab, measure, signal, reword } = making;
  const { id, kind, split } = candidate;
  const { git } = project.repository;
  const texts = brokenTexts(candidate);
  const tree = await withTexts(git, origin.tree, texts);
  const describe = (failures: Failure[], folders: string[]) => ({
    kind,
    functions: functionIds(candidate),
    failToPass: namesOf(failures),
    prompt: project.scrub(symptomOf(failures, candidate.splices, folders)),
  });

  const fault = { lab, measure, tree, texts: [...texts], reachers: [...candidate.reachers] };
  const asking = { project, signal, commits: [origin.commit] };
  const first = await runErrand(FAULT_RUN, fault, asking);
  if (typeof first.verdict === 'string') return first.verdict;
  if (ledger.isNearCopy(describe(first.verdict, first.folders))) return 'repeat';
  const again = await runErrand(FAULT_RUN, { ...fault, failures: first.verdict }, asking);
  if (typeof again.verdict === 'string' || again.verdict.length === 0) return 'flaky';

  // With the origin's date, the same fault always makes the same commits.
  const dated = git.with({ GIT_AUTHOR_DATE: origin.committedAt, GIT_COMMITTER_DATE: origin.committedAt });
  const base = await commitTree(dated, { tree, parent: [], message: 'Import the project' });
  const solution = await commitTree(dated, { tree: origin.tree, parent: base, message: 'Fix the failing tests' });
  const task: EvalTask = {
    id,
    source: 'synth',
    ...describe(again.verdict, again.folders),
    base,
    solution,
    tests: [],
    standard: measure.standard,
    touched: [...texts.keys()].sort(),
    split,
    runId: null,
    knownUntil: origin.committedAt,
  };
  if ((await tamperingIn(git, task, { from: tree, to: origin.tree })).length > 0) return 'looks-rigged';
  if (!ledger.claim(task)) return 'repeat';
  return reword ? { ...task, prompt: await reword(task.prompt) } : task;
}
