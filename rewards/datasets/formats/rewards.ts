import { CHECK_NAMES } from '../../../shapes/check.ts';
import type { Outcome } from '../../../shapes/outcome.ts';
import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import { outcomeOf, standingReward } from '../examples/rank.ts';
import { Float, type Row } from './encode.ts';

interface Facts {
  repo: string;
  run: RunRecord;
  attempt: JudgedAttempt;
  isOverruled: boolean;
  outcome: Partial<Outcome>;
}

type Columns = Record<string, (facts: Facts) => Row[string]>;

/** No column may hold null, so a second one says whether the first was measured. */
function measured(column: string, field: 'keepRate' | 'satisfaction' | 'settledReward'): Columns {
  return {
    [column]: ({ outcome }) => new Float(outcome[field] ?? 0),
    [`has_${column}`]: ({ outcome }) => typeof outcome[field] === 'number',
  };
}

const VERDICTS = new Map<unknown, string>([
  [true, 'accepted'],
  [false, 'rejected'],
]);

const COLUMNS: Columns = {
  task: ({ run }) => run.id,
  repo: ({ repo }) => repo,
  request: ({ run }) => run.prompt,
  attempt: ({ attempt }) => attempt.number,
  candidate: ({ attempt }) => attempt.candidate,
  model: ({ attempt }) => attempt.call?.model ?? '',
  parent: ({ attempt }) => attempt.parent,
  commit: ({ attempt }) => attempt.commit,
  summary: ({ attempt }) => attempt.summary,
  created_at: ({ attempt }) => new Date(attempt.createdAt).toISOString(),
  accepted: ({ attempt }) => attempt.accepted,
  reward: ({ attempt }) => new Float(attempt.reward.total),
  tests_first_try: ({ attempt }) => new Float(attempt.reward.testsFirstTry),
  no_duplication: ({ attempt }) => new Float(attempt.reward.noDuplication),
  lint_clean: ({ attempt }) => new Float(attempt.reward.lintClean),
  penalty: ({ attempt }) => new Float(attempt.reward.penalty),
  ...Object.fromEntries(
    CHECK_NAMES.map((name) => [`check_${name}`, ({ attempt }: Facts) => attempt.checks[name] ?? 'absent']),
  ),
  duplicates: ({ attempt }) => attempt.duplicates.length,
  delivered: ({ outcome }) => outcome.landed !== undefined,
  verdict: ({ outcome: { verdict } }) => VERDICTS.get(verdict) ?? 'none',
  landed: ({ outcome }) => outcome.landed ?? false,
  reverted: ({ outcome }) => outcome.reverted ?? false,
  ...measured('keep_rate', 'keepRate'),
  ...measured('satisfaction', 'satisfaction'),
  ...measured('settled_reward', 'settledReward'),
  solved: ({ attempt }) => attempt.solved ?? false,
  has_solved: ({ attempt }) => attempt.solved !== undefined,
  source: ({ run }) => (run.scored ? 'commit' : 'attempt'),
  overruled: ({ isOverruled }) => isOverruled,
  proven: ({ attempt }) => attempt.proven ?? false,
  has_proven: ({ attempt }) => attempt.proven !== null,
  standing_reward: ({ run, attempt }) => new Float(standingReward(run, attempt)),
};

export const REWARD_COLUMNS = Object.keys(COLUMNS);

export function toRewardRow(subject: Omit<Facts, 'outcome'>): Row {
  const facts = { ...subject, outcome: outcomeOf(subject.run, subject.attempt) ?? {} };
  return Object.fromEntries(Object.entries(COLUMNS).map(([column, valueIn]) => [column, valueIn(facts)]));
}
