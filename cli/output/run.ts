import { existsSync } from 'node:fs';
import path from 'node:path';
import { joinParagraphs } from '../../agents/prompt.ts';
import { dollars, plural } from '../../config/words.ts';
import type { Enrolment } from '../../shapes/evals/experiment.ts';
import { wasDisowned } from '../../shapes/outcome.ts';
import type { RunOverview } from '../../shapes/overview.ts';
import { endedWell, isUnderWay, type Run, type Usage } from '../../shapes/run.ts';
import { gitIn, splitRecords } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { isInside } from '../../workspace/paths.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { shellWord } from '../../workspace/shell/word.ts';
import { formatAttempt } from './attempt.ts';
import { formatDeliveries } from './deliveries.ts';
import { fateOf, formatOutcome } from './outcome.ts';
import { paint } from './terminal.ts';
import { indent } from './words.ts';

interface Context extends RunOverview {
  /** Set when the run is a shared server's. `flag` is what a command needs to reach it. */
  server?: { flag: string };
}

/** A run's report: how it ended, what it changed, earned and cost, and the command for what comes next. */
export async function formatRun(run: Run, context: Context): Promise<string> {
  const status = paint(endedWell(run.status) && !wasDisowned(run.outcome) ? 'green' : 'yellow', formatStatus(run));
  return joinParagraphs(
    `${paint('bold', `Run ${run.id}`)} ${status}\n${indent(oneLine(run.prompt, 200))}`,
    run.reason ?? run.answer,
    context.diffstat,
    run.attempts.map(formatAttempt).join('\n'),
    `Cost: ${formatUsage(run.usage)}${run.createdBy ? `\nAsked by: ${run.createdBy}` : ''}`,
    run.experiment && formatEnrolment(run.experiment),
    formatOutcome(run.outcome),
    formatDeliveries(run),
    (await nextSteps(run, context)).join('\n'),
  );
}

/** Such as "succeeded, rejected" or "succeeded, follow-up failed". */
export function formatStatus({ status, result, outcome }: Run): string {
  return [result, fateOf(outcome), status !== result && `follow-up ${status}`].filter(Boolean).join(', ');
}

function formatUsage({ outsideTurns, ...seen }: Usage): string {
  if (!outsideTurns) return formatSeen(seen);
  const unseen = `${plural(outsideTurns, 'turn')} of another agent, at a cost that Burnish cannot see`;
  return seen.inputTokens + seen.outputTokens > 0 ? `${unseen}; besides, ${formatSeen(seen)}` : unseen;
}

function formatSeen({ costUsd, costEstimated, inputTokens, cachedTokens, outputTokens, toolCalls }: Usage): string {
  if (inputTokens + outputTokens === 0) return 'nothing';
  const cached = cachedTokens > 0 ? ` (${cachedTokens.toLocaleString('en')} cached)` : '';
  const tokens = `${plural(inputTokens, 'token')} in${cached}, ${outputTokens.toLocaleString('en')} out`;
  const cost = costUsd === null ? 'no price known' : dollars(costUsd);
  return `${cost}${costEstimated ? ' (estimated)' : ''}; ${tokens}; ${plural(toolCalls, 'tool call')}`;
}

async function nextSteps(run: Run, { evalId, migrationId, server }: Context): Promise<string[]> {
  if (evalId) return [`This run is a trial. See its grade: ${paint('bold', `burnish eval show ${evalId}`)}`];
  const toGoOn = stepsToGoOn(run, server?.flag);
  if (migrationId) {
    return [...toGoOn, `This run is a batch. See what is next: ${paint('bold', `burnish batch show ${migrationId}`)}`];
  }
  return [...toGoOn, ...(server ? stepsToFetch(run, server.flag) : await stepsToMerge(run))];
}

function stepsToGoOn({ id, status, work }: Run, flag = ''): string[] {
  const steps: string[] = [];
  const resume = `burnish run --continue ${id}${flag}`;
  if (work) steps.push(`See the work so far: ${paint('bold', `burnish show ${id} --diff${flag}`)}`);
  if (isUnderWay(status)) steps.push(`Follow it, or resume it if its process is gone: ${paint('bold', resume)}`);
  else if (!endedWell(status)) steps.push(`Continue: ${paint('bold', `${resume} "MESSAGE"`)}`);
  return steps;
}

async function stepsToMerge(run: Run): Promise<string[]> {
  const { repo, branch, outcome } = run;
  if (outcome.landed || run.pullRequest?.commit === run.commit) return [];
  const git = isInside(repo, process.cwd()) ? 'git' : `git -C ${shellWord(repo)}`;
  const inTheWay = await filesInTheWay(run).catch(() => []);
  const steps: string[] = [];
  if (inTheWay.length > 0) {
    steps.push(
      `The branch adds files that you have uncommitted, and git will not merge over them. First move or delete: ${inTheWay.join(', ')}`,
    );
  }
  if (!branch) return steps;
  // A new clone is given the commit, but not its branch.
  const name = (await findCommit(gitIn(repo), `refs/heads/${branch}`)) ? branch : run.commit;
  return [...steps, `Merge: ${paint('bold', `${git} merge ${name}`)}`];
}

/** The branch is in the server's checkout, which this machine may have no way to. */
function stepsToFetch({ id, repo, branch, work, outcome }: Run, flag: string): string[] {
  if (!branch || outcome.landed) return [];
  const merge = paint('bold', `git -C ${shellWord(repo)} merge ${branch}`);
  // The diff would bring the unaccepted work of a follow-up too.
  if (work) return [`Merge what was delivered, on the server: ${merge}`];
  return [
    `Apply it here: ${paint('bold', `burnish show ${id} --diff${flag} | git apply --3way`)}`,
    `Or merge, on the server: ${merge}`,
  ];
}

/** Such as an acceptance test that was passed from the checkout. */
async function filesInTheWay({ repo, base, commit }: Run): Promise<string[]> {
  const git = gitIn(repo);
  const added = commit ? (await changedFiles(git, base, commit)).filter((file) => !file.before) : [];
  const present = added.map((file) => file.path).filter((file) => existsSync(path.join(repo, file)));
  return present.length > 0 ? splitRecords(await git.text(['ls-files', '-z', '--others', '--', ...present])) : [];
}

function formatEnrolment({ id, arm, profile, drawn }: Enrolment): string {
  return `Profile: ${profile}, the ${drawn ? arm : 'winner'} of experiment ${id}`;
}
