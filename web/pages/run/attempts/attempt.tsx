import { useQuery } from '@tanstack/react-query';
import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attempt, Reward } from '../../../../shapes/attempt.ts';
import type { CheckResult } from '../../../../shapes/check.ts';
import type { Run } from '../../../../shapes/run.ts';
import { call, path } from '../../../api/client.ts';
import { Diff } from '../../../code/diff.tsx';
import { Badge, LabelBadge } from '../../../ui/badge.tsx';
import { Figure, Figures } from '../../../ui/figures.tsx';
import { decimal, duration, shortCommit, signed } from '../../../ui/format.ts';
import { Section } from '../../../ui/page.tsx';
import { Loaded } from '../../../ui/states.tsx';
import styles from './attempts.module.css';
import { Duplicates } from './duplicates.tsx';
import { RemarkList } from './remark-list.tsx';
import { remarksOn, rewardParts, verdictOf } from './wording.ts';

export function AttemptView({ run, attempt }: { run: Run; attempt: Attempt }): ReactNode {
  const { number, reward, review, duplicates, unmerged } = attempt;
  const route = path`/v1/requests/${run.id}/attempts/${number}`;
  const hasDuplicates = duplicates.length + unmerged.length + (review?.dismissed.length ?? 0) > 0;

  return (
    <>
      <Section
        title={`Attempt ${number}`}
        about={<Origin run={run} attempt={attempt} />}
        actions={<LabelBadge {...verdictOf(run, attempt)} />}
      >
        {attempt.summary && <p className="prose">{attempt.summary}</p>}
        <Checks attempt={attempt} />
        {reward && <RewardFigures attempt={attempt} reward={reward} />}
      </Section>
      {attempt.failedChecks.map((check) => (
        <FailedCheck key={check.name} check={check} />
      ))}
      {hasDuplicates && <Duplicates route={`${route}/duplicates`} />}
      {remarksOn(attempt).map(({ title, about, remarks }) => (
        <Section key={title} title={title} about={about}>
          <RemarkList remarks={remarks} />
        </Section>
      ))}
      <Changes route={`${route}/diff`} attempt={attempt} />
    </>
  );
}

function Origin({ run, attempt }: { run: Run; attempt: Attempt }): ReactNode {
  const { commit, parent, candidate } = attempt;
  return (
    <>
      {run.candidates > 1 && `Candidate ${candidate} of ${run.candidates} · `}
      <code title={commit}>{shortCommit(commit)}</code> on {parent === run.base ? 'the base' : 'the earlier commit'}{' '}
      <code title={parent}>{shortCommit(parent)}</code>
    </>
  );
}

function RewardFigures({ attempt, reward }: { attempt: Attempt; reward: Reward }): ReactNode {
  return (
    <Figures>
      {rewardParts(attempt, reward).map(({ label, value, why }) => {
        const written = value === null ? 'absent' : signed(value);
        return (
          <Figure key={label} label={label} value={value ? written : <span className="muted">{written}</span>}>
            {why}
          </Figure>
        );
      })}
      <Figure label="Reward" value={decimal(reward.total)}>
        The sum of these
      </Figure>
    </Figures>
  );
}

function Changes({ route, attempt }: { route: string; attempt: Attempt }): ReactNode {
  const patch = useQuery({
    // An attempt that got no verdict gives its number to the next, so only the commit fixes the patch.
    queryKey: [route, attempt.commit],
    queryFn: async ({ signal }) => (await call(route, { signal })).text(),
    staleTime: 'static',
  });
  return (
    <Section title="Changes">
      <Loaded query={patch}>{(text) => <Diff patch={text} label={`Diff of attempt ${attempt.number}`} />}</Loaded>
    </Section>
  );
}

/** What each check, and the Reviewer, made of the attempt. */
function Checks({ attempt: { checks, proven, review } }: { attempt: Attempt }): ReactNode {
  const statuses = Object.entries(checks);
  if (statuses.length === 0) return null;

  const absent = statuses.filter(([, status]) => status === 'absent').map(([name]) => name);
  return (
    <ul className="row" aria-label="Checks">
      {statuses
        .filter(([, status]) => status !== 'absent')
        .map(([name, status]) => (
          <Result key={name} isGood={status === 'passed'} text={`${name} ${status}`} />
        ))}
      {proven && <Result isGood text="Proven: its tests fail without its code" />}
      {proven === false && <li className="muted small">Not proven: no test of its own fails without its code</li>}
      {review && (
        <Result isGood={review.approved} text={`Reviewer ${review.approved ? 'approved' : 'asks for changes'}`} />
      )}
      {absent.length > 0 && <li className="muted small">Absent: {absent.join(', ')}</li>}
    </ul>
  );
}

function Result({ isGood, text }: { isGood: boolean; text: string }): ReactNode {
  return (
    <li className="row">
      <Badge tone={isGood ? 'good' : 'bad'}>
        {isGood ? <Check /> : <X />}
        {text}
      </Badge>
    </li>
  );
}

function FailedCheck({ check }: { check: CheckResult }): ReactNode {
  const { name, command, failures, output } = check;
  return (
    <Section
      title={`The ${name} check ${check.timedOut ? 'timed out' : 'failed'}`}
      about={
        <>
          <code>{command}</code> {endingOf(check)}
        </>
      }
    >
      {failures.length > 0 && <RemarkList remarks={failures} isOutput />}
      {output && (
        <details className={styles.output} open={failures.length === 0}>
          <summary className="muted small">Output</summary>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach. */}
          <pre tabIndex={0}>{output}</pre>
        </details>
      )}
    </Section>
  );
}

function endingOf({ exitCode, durationMs, failedAtBase }: CheckResult): string {
  const ending = exitCode === null ? 'was stopped' : `exited with ${exitCode}`;
  const time = durationMs === undefined ? '' : ` after ${duration(durationMs)}`;
  return `${ending}${time}.${failedAtBase ? ' It fails at the base too.' : ''}`;
}
