import type { FailedTrial } from '../../../agents/advisers/improver.ts';
import { profileNamed } from '../../../agents/profiles/profiles.ts';
import { joinParagraphs, renderPrompt } from '../../../agents/prompt.ts';
import { EDIT_FORMATS } from '../../../config/sections/models.ts';
import { plural } from '../../../config/words.ts';
import type { Project } from '../../../jobs/project.ts';
import type { Eval, Trial } from '../../../shapes/evals/eval.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Proposal } from '../../../shapes/evals/proposal.ts';
import { describeSolveRates } from '../compare/words.ts';
import { askForProposals } from './ask.ts';
import { applyChange, describeChange } from './change.ts';
import type { Measurements } from './measurements.ts';

const MOST_NOTES = 10;

/**
 * Has a model read the failures, and stores what it proposes. The conversation is kept
 * with a run of `training`, so it is paid for once, counts in that eval's cost, and is no part of production.
 */
export async function propose(
  project: Project,
  measurements: Measurements,
  training: Eval,
): Promise<{ proposals: Proposal[]; fault?: string }> {
  const { improvement, tasks, isSpent, signal } = measurements;
  const { store, repository, settings, scrub } = project;
  const profile = profileNamed(improvement.profile.name, settings.profiles);
  const failures = await failuresIn(project, training, tasks);
  const run = await store.runs.row(training.trials.find((trial) => trial.status === 'graded')?.runId ?? '');
  const earlier = (await store.proposals.of(repository.id)).filter((one) => one.profile.hash === profile.hash);
  const known = joinParagraphs(renderPrompt('coder'), profile.prompt, ...(await toolsOf(project, run.id)));

  measurements.say(`Asking for proposals, on ${plural(failures.length, 'failed task')}.`);
  const findings = {
    profile,
    score: `It solved ${training.summary.solved} of ${plural(training.summary.graded, 'trial')}.`,
    failures,
    tickets: await openTickets(project),
    tried: earlier
      .flatMap(({ change, training }) => (training ? `${describeChange(change)}: ${describeSolveRates(training)}` : []))
      .slice(0, MOST_NOTES),
  };
  const brief = { findings, most: improvement.mostProposals, tasks, known };
  const answer = await askForProposals(project, brief, { runId: run.id, isSpent, signal });
  if (!answer) throw measurements.capped();

  const drafts = answer.proposals.map(({ why, ...change }) => ({
    improvementId: improvement.id,
    profile: improvement.profile,
    why: scrub(why),
    change,
    setting: applyChange(profile, change),
  }));
  const distinct = new Map(drafts.map((draft) => [JSON.stringify(draft.setting), draft]));
  return { proposals: await store.proposals.add(repository.id, [...distinct.values()]), fault: answer.fault };
}

/** One for each task that failed. */
async function failuresIn({ store }: Project, { trials }: Eval, tasks: EvalTask[]): Promise<FailedTrial[]> {
  const failures: FailedTrial[] = [];
  for (const task of tasks) {
    const trial = trials.find(({ taskId, solved }) => taskId === task.id && solved === false);
    if (!trial?.runId) continue;
    failures.push({
      request: task.prompt,
      messages: (await store.datasets.transcript(trial.runId, 'coder'))?.messages ?? [],
      ending: describeEnding(trial, task),
    });
  }
  return failures;
}

function describeEnding({ runStatus, reason, failing }: Trial, { touched }: EvalTask): string {
  const stopped =
    runStatus === 'answered' ? 'The Coder answered that nothing needed to change.' : `The run stopped: ${reason}`;
  const lines = [
    runStatus === 'succeeded' ? 'The visible checks and the review accepted the change.' : stopped,
    `Grading found the task unsolved: ${failing.join('; ')}`,
    touched.length > 0 && `The real fix changed: ${touched.join(', ')}`,
  ];
  return lines.filter(Boolean).join('\n');
}

async function toolsOf({ store }: Project, runId: string): Promise<string[]> {
  const tools = (await store.datasets.transcript(runId, 'coder'))?.tools ?? [];
  return [...EDIT_FORMATS, ...tools.map((tool) => JSON.stringify(tool))];
}

/** Only their titles and counts: the runs behind a ticket may have become held-out tasks. */
async function openTickets({ store, repository }: Project): Promise<string[]> {
  const { items } = await store.triage.tickets({ repositoryIds: [repository.id], status: 'open', limit: MOST_NOTES });
  return items.map(({ title, count, runs }) => `${title} (${plural(count, 'time')} in ${plural(runs, 'run')})`);
}
