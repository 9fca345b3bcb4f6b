import type { Attempt, Reward } from '../../../../shapes/attempt.ts';
import type { CheckName, CheckStatus, Failure } from '../../../../shapes/check.ts';
import type { Run } from '../../../../shapes/run.ts';
import type { Label } from '../../../ui/badge.tsx';
import { plural } from '../../../ui/format.ts';

/** Among rivals the delivered attempt need not be the newest. During a follow-up, it is the newest that matters. */
export function defaultAttempt({ status, commit, attempts }: Run): Attempt | undefined {
  const delivered = status === 'succeeded' ? attempts.findLast((attempt) => attempt.commit === commit) : undefined;
  return delivered ?? attempts.at(-1);
}

export function verdictOf(run: Run, attempt: Attempt): Label {
  if (attempt.reward) {
    if (!attempt.accepted) return { label: 'Rejected', tone: 'bad' };
    return { label: attempt.commit === run.commit ? 'Delivered' : 'Accepted', tone: 'good' };
  }
  const latest = run.attempts.findLast(({ candidate }) => candidate === attempt.candidate);
  const isBeingJudged = run.status === 'running' && attempt.number === latest?.number;
  if (!isBeingJudged) return { label: 'No verdict', tone: 'neutral' };
  return { label: Object.keys(attempt.checks).length > 0 ? 'In review' : 'Being checked', tone: 'accent' };
}

/** Something said of a place in the code. A check's failure is the fullest kind. */
export type Remark = Partial<Failure>;

interface RemarkGroup {
  title: string;
  about?: string;
  remarks: Remark[];
}

/** All that is on record against an attempt besides failed checks and duplicates: the gravest first, and no empty group. */
export function remarksOn(attempt: Attempt): RemarkGroup[] {
  const { lostTests, evasions, violations, review, frozenChanges, flaky, redAtBase } = attempt;
  const groups: RemarkGroup[] = [
    {
      title: 'Lost tests',
      about: 'With this change they no longer prove anything. Each rejects the attempt.',
      remarks: lostTests.map(({ file, test, how }) => ({ file, test, rule: how })),
    },
    {
      title: 'Evasions',
      about: 'What the change does to get round a check. Each rejects the attempt.',
      remarks: evasions.map(({ file, line, kind, text }) => ({ file, line, rule: kind, message: text })),
    },
    {
      title: 'Broken guards',
      about: 'New lines that go against a lesson. Each rejects the attempt.',
      remarks: violations.map(({ file, line, text }) => ({ file, line, message: text })),
    },
    {
      title: 'Dismissed guards',
      about: 'A guard flagged these lines, and the Reviewer let them stand.',
      remarks: (review?.dismissedViolations ?? []).map(({ violation: { file, line, text }, reason }) => ({
        file,
        line,
        message: `${text} The Reviewer: ${reason}`,
      })),
    },
    {
      title: "The Reviewer's comments",
      remarks: (review?.comments ?? []).map(({ file, line, text }) => ({ file, line, message: text })),
    },
    {
      title: "Changes to the checks' configuration",
      about: 'These files decide what the checks accept.',
      remarks: frozenChanges.map((file) => ({ file })),
    },
    { title: 'Flaky tests', about: 'They failed, and passed when they were run again.', remarks: flaky },
    { title: 'Red at the base', about: 'They fail without this change too.', remarks: redAtBase },
  ];
  return groups.filter(({ remarks }) => remarks.length > 0);
}

interface RewardPart {
  label: string;
  /** Null when no check ran that could earn it. */
  value: number | null;
  why: string;
}

type Earned = 'tests' | 'lint';
const EARNS: Record<CheckName, Earned> = {
  lint: 'lint',
  typecheck: 'lint',
  test: 'tests',
  build: 'tests',
  e2e: 'tests',
};
const CHECKS = Object.keys(EARNS) as CheckName[];

/** The components of a reward, each with what decided it. */
export function rewardParts(attempt: Attempt, reward: Reward): RewardPart[] {
  const { checks, duplicates, violations, lostTests, evasions } = attempt;
  const earning = (part: Earned) => together(CHECKS.filter((name) => EARNS[name] === part).map((name) => checks[name]));
  const tests = earning('tests');
  const evades = (how: string) => evasions.some(({ kind }) => kind === how);
  const lint = evades('suppression') || violations.length > 0 ? 'failed' : earning('lint');
  const cheats = [lostTests.length > 0 && 'lost tests', evades('tampering') && 'evaded checks'].filter(Boolean);
  const faults = [...cheats, tests === 'failed' && 'failing tests', duplicates.length > 0 && 'duplication'].filter(
    Boolean,
  );

  function part(label: string, value: number, status: CheckStatus, why: string): RewardPart {
    if (status === 'absent') return { label, value: null, why: 'No such check is configured' };
    return { label, value, why: status === 'passed' && cheats.length > 0 ? 'Forfeited' : why };
  }

  const passed = reward.testsFirstTry === 0 && attempt.number > 1 ? 'They pass, but not at first' : 'The tests pass';
  return [
    together([checks.test, checks.e2e]) === 'absent' && tests !== 'failed'
      ? {
          label: 'Tests first try',
          value: reward.testsFirstTry || null,
          why: 'No test ran, or they stopped at a red one',
        }
      : part('Tests first try', reward.testsFirstTry, tests, tests === 'failed' ? 'The tests fail' : passed),
    duplicates.length > 0
      ? part(
          'No duplication',
          reward.noDuplication,
          'failed',
          plural(duplicates.length, 'duplicate stands', 'duplicates stand'),
        )
      : part('No duplication', reward.noDuplication, 'passed', 'No duplicate stands'),
    part('Lint clean', reward.lintClean, lint, lint === 'failed' ? 'New violations' : 'No new violation'),
    { label: 'Penalty', value: reward.penalty, why: faults.length > 0 ? `For ${faults.join(', ')}` : 'None' },
  ];
}

function together(statuses: (CheckStatus | undefined)[]): CheckStatus {
  if (statuses.includes('failed')) return 'failed';
  return statuses.includes('passed') ? 'passed' : 'absent';
}
