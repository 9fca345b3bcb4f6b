import { joinParagraphs } from '../../../agents/prompt.ts';
import { scoreRange } from '../../../app/learning/score.ts';
import { plural } from '../../../config/words.ts';
import type { Scoring, ScoringOptions } from '../../../features/score/commits.ts';
import { mean } from '../../../rewards/maths/mean.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import type { CommonOptions } from '../../command.ts';
import { command } from '../../context.ts';
import { formatFaults, formatProven, formatReward } from '../../output/attempt.ts';
import { paint } from '../../output/terminal.ts';
import { indent } from '../../output/words.ts';

export const score = command(scoreRange, {
  input: (options: CommonOptions & Omit<ScoringOptions, 'signal' | 'onChecking'>, range) => ({ ...options, range }),
  text: formatScoring,
  isNo: ({ skipped }) => skipped.some(({ reason }) => reason === 'cannot-run'),
  interruptible: true,
});

function formatScoring(scoring: Scoring): string {
  const scored = scoring.commits.map((score) =>
    entry(score.commit, score.message, [
      `reward ${formatReward(score.reward)}`,
      ...formatProven(score),
      ...formatFaults(score),
    ]),
  );
  const skipped = scoring.skipped.map(({ commit, subject, detail }) =>
    entry(commit, subject, [paint('yellow', `no reward: ${oneLine(detail, 400)}`)]),
  );
  return joinParagraphs(scored.join('\n'), skipped.join('\n'), summarise(scoring));
}

function entry(commit: string, message: string, lines: string[]): string {
  const subject = oneLine(message.split('\n', 1).join(''), 72);
  return `${paint('cyan', commit.slice(0, 7))} ${subject}\n${indent(lines.join('\n'), 8)}`;
}

function summarise({ commits, skipped, remaining }: Scoring): string {
  if (commits.length + skipped.length === 0) return 'The range holds no commit.';
  const fresh = commits.filter(({ isNew }) => isNew).length;
  const counts = `${plural(fresh, 'commit')} scored now, ${commits.length - fresh} before, ${skipped.length} with no reward.`;
  const lines = [
    commits.length > 0
      ? `${counts} Mean reward ${mean(commits.map(({ reward }) => reward.total))?.toFixed(2)}.`
      : counts,
    remaining > 0 && `${plural(remaining, 'older commit')} left. Run this again, or raise --limit.`,
    skipped.some(({ reason }) => reason === 'cannot-run') &&
      "Checks that could not run are tried again when the checks' settings change, or with --retry.",
    commits.length > 0 && `Export: ${paint('bold', 'burnish export --format rewards --out rewards.csv')}`,
  ];
  return lines.filter(Boolean).join('\n');
}
