import { rangeOf } from '../../graph/requests.ts';
import { isUnderWay, type Run, type Usage } from '../../store/shapes/run.ts';
import { shellWord } from '../../workspace/checks/detect/commands.ts';
import { diffstatOf } from '../../workspace/git/diff.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { isInside } from '../../workspace/paths.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { formatAttempt } from './attempt.ts';
import { paint } from './terminal.ts';
import { dollars, indent, plural } from './words.ts';

/** A run's report: how it ended, what it changed, earned and cost, and the command for what comes next. */
export async function formatRun(run: Run): Promise<string> {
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
    nextSteps(run).join('\n'),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function formatUsage({ costUsd, inputTokens, cachedTokens, outputTokens, toolCalls }: Usage): string {
  if (inputTokens + outputTokens === 0) return 'nothing';
  const cached = cachedTokens > 0 ? ` (${cachedTokens.toLocaleString('en')} cached)` : '';
  const tokens = `${plural(inputTokens, 'token')} in${cached}, ${outputTokens.toLocaleString('en')} out`;
  return `${costUsd === null ? 'no price known' : dollars(costUsd)}; ${tokens}; ${plural(toolCalls, 'tool call')}`;
}

function nextSteps({ id, repo, status, branch, work }: Run): string[] {
  const git = isInside(repo, process.cwd()) ? 'git' : `git -C ${shellWord(repo)}`;
  const steps: string[] = [];
  if (work) steps.push(`See the work so far: ${paint('bold', `burnish show ${id} --diff`)}`);
  if (isUnderWay(status))
    steps.push(`Follow it, or resume it if its process is gone: ${paint('bold', `burnish run --continue ${id}`)}`);
  else if (status !== 'succeeded') steps.push(`Continue: ${paint('bold', `burnish run --continue ${id} "MESSAGE"`)}`);
  if (branch) steps.push(`Merge: ${paint('bold', `${git} merge ${branch}`)}`);
  return steps;
}
