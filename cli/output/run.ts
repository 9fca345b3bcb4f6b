import { existsSync } from 'node:fs';
import path from 'node:path';
import { dollars, plural } from '../../config/words.ts';
import { rangeOf } from '../../graph/requests/requests.ts';
import { isUnderWay, type Run, type Usage } from '../../store/shapes/run.ts';
import { shellWord } from '../../workspace/checks/detect/commands.ts';
import { diffstatOf } from '../../workspace/git/diff.ts';
import { gitIn, splitRecords } from '../../workspace/git/git.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { isInside } from '../../workspace/paths.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { formatAttempt } from './attempt.ts';
import { formatEnrolment } from './evals/experiments.ts';
import { formatOutcome } from './outcome.ts';
import { paint } from './terminal.ts';
import { indent } from './words.ts';

/** A run's report: how it ended, what it changed, earned and cost, and the command for what comes next. */
export async function formatRun(run: Run, { evalId }: { evalId?: string } = {}): Promise<string> {
  const status = paint(run.status === 'succeeded' ? 'green' : 'yellow', run.status);
  // The record outlives a checkout that was moved or deleted.
  const diffstat = await diffstatOf(gitIn(run.repo), rangeOf(run)).catch(
    () => `(The commits are no longer in ${run.repo}.)`,
  );
  const paragraphs = [
    `${paint('bold', `Run ${run.id}`)} ${status}\n${indent(oneLine(run.prompt, 200))}`,
    run.reason,
    diffstat,
    run.attempts.map(formatAttempt).join('\n'),
    `Cost: ${formatUsage(run.usage)}`,
    run.experiment && formatEnrolment(run.experiment),
    formatOutcome(run.outcome),
    evalId
      ? `This run is a trial. See its grade: ${paint('bold', `burnish eval show ${evalId}`)}`
      : nextSteps(run, await filesInTheWay(run).catch(() => [])).join('\n'),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function formatUsage({ costUsd, inputTokens, cachedTokens, outputTokens, toolCalls }: Usage): string {
  if (inputTokens + outputTokens === 0) return 'nothing';
  const cached = cachedTokens > 0 ? ` (${cachedTokens.toLocaleString('en')} cached)` : '';
  const tokens = `${plural(inputTokens, 'token')} in${cached}, ${outputTokens.toLocaleString('en')} out`;
  return `${costUsd === null ? 'no price known' : dollars(costUsd)}; ${tokens}; ${plural(toolCalls, 'tool call')}`;
}

function nextSteps({ id, repo, status, branch, work, outcome }: Run, inTheWay: string[]): string[] {
  const git = isInside(repo, process.cwd()) ? 'git' : `git -C ${shellWord(repo)}`;
  const steps: string[] = [];
  if (work) steps.push(`See the work so far: ${paint('bold', `burnish show ${id} --diff`)}`);
  if (isUnderWay(status))
    steps.push(`Follow it, or resume it if its process is gone: ${paint('bold', `burnish run --continue ${id}`)}`);
  else if (status !== 'succeeded') steps.push(`Continue: ${paint('bold', `burnish run --continue ${id} "MESSAGE"`)}`);
  if (outcome.landed) return steps;
  if (inTheWay.length > 0) {
    steps.push(
      `The branch adds files that you have uncommitted, and git will not merge over them. First move or delete: ${inTheWay.join(', ')}`,
    );
  }
  if (branch) steps.push(`Merge: ${paint('bold', `${git} merge ${branch}`)}`);
  return steps;
}

/** Such as an acceptance test that was passed from the checkout. */
async function filesInTheWay({ repo, base, commit }: Run): Promise<string[]> {
  const git = gitIn(repo);
  const added = commit ? (await changedFiles(git, base, commit)).filter((file) => !file.before) : [];
  const present = added.map((file) => file.path).filter((file) => existsSync(path.join(repo, file)));
  return present.length > 0 ? splitRecords(await git.text(['ls-files', '-z', '--others', '--', ...present])) : [];
}
