import { WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { PullRequest } from '../../../../shapes/delivery.ts';
import type { Outcome } from '../../../../shapes/outcome.ts';
import type { Run, Usage } from '../../../../shapes/run.ts';
import { path } from '../../../api/client.ts';
import { type Connection, isUnderWay, type NumberedEvent } from '../../../api/events.ts';
import { useRepositories } from '../../../api/repositories.ts';
import { useAddress } from '../../../state/address.ts';
import { Badge, StatusBadge } from '../../../ui/badge.tsx';
import { Command } from '../../../ui/command.tsx';
import { Folded } from '../../../ui/folded.tsx';
import { compact, decimal, dollars, firstLine, percent, plural, shortCommit } from '../../../ui/format.ts';
import { Time } from '../../../ui/time.tsx';
import { Detail, Details } from '../details.tsx';
import styles from './head.module.css';
import { Holder } from './worker.tsx';

const LONGEST_TITLE = 110;

export function titleOf({ prompt }: Run): string {
  const characters = [...firstLine(prompt)];
  if (characters.length <= LONGEST_TITLE) return characters.join('');
  return `${characters.slice(0, LONGEST_TITLE).join('').trimEnd()}…`;
}

/** What the title has not said. */
export function Request({ run }: { run: Run }): ReactNode {
  const title = titleOf(run);
  const prompt = run.prompt.trim();
  const rest = prompt.startsWith(title) ? prompt.slice(title.length).replace(/^\s*\n/, '') : prompt;
  return rest && <Folded text={rest} />;
}

export function About({ run, connection }: { run: Run; connection: Connection }): ReactNode {
  const repository = useRepositories().find(({ path }) => path === run.repo);
  return (
    <div className={styles.about}>
      <span role="status" aria-label="Status" className="row">
        <StatusBadge status={run.status} />
        {connection === 'reconnecting' && (
          <Badge tone="warn">
            <WifiOff />
            Reconnecting…
          </Badge>
        )}
      </span>
      {run.result !== run.status && <Badge tone="good">Delivered</Badge>}
      {repository && <span>{repository.name}</span>}
      <code>{run.id}</code>
      <span>
        Asked <Time at={run.createdAt} />
        {run.createdBy && ` by ${run.createdBy}`}
      </span>
      {isUnderWay(run.status) && <Holder run={run} />}
      {run.candidates > 1 && (
        <span>
          Candidate {run.candidate} of {run.candidates}
          {isUnderWay(run.status) && ' at work'}
        </span>
      )}
    </div>
  );
}

export function Facts({ run }: { run: Run }): ReactNode {
  const { branch, commit, outcome, pullRequest } = run;
  const isToMerge = !outcome.landed && pullRequest?.commit !== commit;
  return (
    <Details>
      <Detail name={outcome.settledReward === null ? 'Reward' : 'Settled reward'}>{decimal(run.reward)}</Detail>
      <Spending usage={run.usage} />
      <Detail name="Branch">
        {branch && (isToMerge ? <Command text={`git merge ${branch}`} /> : <code>{branch}</code>)}
      </Detail>
      <Detail name="Pull request">{pullRequest && <PullRequestLink {...pullRequest} />}</Detail>
      <OutcomeFacts {...outcome} />
    </Details>
  );
}

function Spending({ usage }: { usage: Usage }): ReactNode {
  const { costUsd, costEstimated, inputTokens, cachedTokens, outputTokens, outsideTurns } = usage;
  const hasTokens = inputTokens + outputTokens > 0;
  const cached = cachedTokens > 0 ? ` (${compact(cachedTokens)} cached)` : '';
  return (
    <>
      <Detail name="Cost">
        {hasTokens && costUsd === null ? 'No price known' : dollars(costUsd)}
        {costEstimated && <span className="muted">, estimated</span>}
        {!!outsideTurns && <span className="muted">, without {plural(outsideTurns, 'turn')} of another agent</span>}
      </Detail>
      <Detail name="Tokens">{hasTokens && `${compact(inputTokens)} in${cached}, ${compact(outputTokens)} out`}</Detail>
    </>
  );
}

function PullRequestLink({ number, url, state }: PullRequest): ReactNode {
  const name = `#${number}, ${state}`;
  if (!/^https?:\/\//i.test(url)) return name;
  return (
    <a href={url} rel="noreferrer">
      {name}
    </a>
  );
}

function OutcomeFacts(outcome: Outcome): ReactNode {
  const { verdict, verdictBy, verdictReason, landing, revertedBy, keepRate, satisfaction } = outcome;
  return (
    <>
      <Detail name="Verdict">
        {verdict !== null && `${verdict ? 'Accepted' : 'Rejected'}${verdictBy ? ` by ${verdictBy}` : ''}`}
      </Detail>
      <Detail name="Landed">
        {landing && (
          <>
            <Time at={landing.at} />, by {landing.how}
          </>
        )}
      </Detail>
      <Detail name="Reverted by">{revertedBy && <code>{shortCommit(revertedBy)}</code>}</Detail>
      <Detail name="Keep rate">{keepRate !== null && `${percent(keepRate)} of its lines`}</Detail>
      <Detail name="Satisfaction">{satisfaction !== null && `${decimal(satisfaction)} of 1`}</Detail>
      <Detail name="Reason for the verdict" isWide>
        {verdictReason && <Folded text={verdictReason} />}
      </Detail>
    </>
  );
}

/** In the words that the Coder was given, whatever the lessons say now. */
export function Recalled({ ids, events }: { ids: string[]; events: NumberedEvent[] }): ReactNode {
  if (ids.length === 0) return null;
  const given = events.flatMap(({ event }) =>
    event.type === 'recalled' || event.type === 'lessons' ? event.lessons : [],
  );
  const lessons = ids.map((id) => given.findLast((lesson) => lesson.id === id) ?? { id, text: id });
  return (
    <details className={styles.recalled}>
      <summary className="muted small">{plural(ids.length, 'lesson')} recalled</summary>
      <LessonLinks lessons={lessons} />
    </details>
  );
}

export function LessonLinks({ lessons }: { lessons: { id: string; text: string }[] }): ReactNode {
  const address = useAddress();
  return (
    <ul className={styles.lessons}>
      {lessons.map(({ id, text }) => (
        <li key={id}>
          <Link href={address(path`/learning/lessons/${id}`)}>{text}</Link>
        </li>
      ))}
    </ul>
  );
}
