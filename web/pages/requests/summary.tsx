// The morning's three questions: what did it do, what needs me, and is it getting better?

import type { UseQueryResult } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Alert } from '../../../shapes/health/alert.ts';
import type { Stats } from '../../../shapes/health/stats.ts';
import type { NightRecord } from '../../../shapes/learning/night.ts';
import type { Status } from '../../../shapes/run.ts';
import { isInUse, totalsOf, useFleet } from '../../api/fleet.ts';
import { EVERY_MS, useJson, useListing } from '../../api/queries.ts';
import { usePilots, useWaitingRuns } from '../../api/waiting.ts';
import { useAddress, useRepo } from '../../state/address.ts';
import { DAY_MS, useMinute } from '../../state/clock.ts';
import { daysAgo } from '../../state/period.ts';
import { Figure, Figures } from '../../ui/figures.tsx';
import { count, dollars, percent, plural, UNKNOWN } from '../../ui/format.ts';
import { compareWeeks, type Week } from './weeks.ts';

export function Summary(): ReactNode {
  const repo = useRepo();
  const since = new Date(useMinute() - DAY_MS).toISOString();
  const stats = useJson<Stats>('/v1/stats', { query: { repo, since }, everyMs: EVERY_MS });
  const day = stats.data?.totals;
  return (
    <Figures>
      <Figure label="Last 24 hours" value={day ? `${count(day.results.succeeded)} delivered` : UNKNOWN}>
        <Unread what="The figures" query={stats} />
        {day && `of ${plural(day.runs, 'request')}`}
        {day?.usage.costUsd ? `, for ${dollars(day.usage.costUsd)}` : '\u00a0'}
      </Figure>
      <Attention since={since} statuses={day?.statuses} />
      <Progress />
      <Workers />
    </Figures>
  );
}

function Attention({ since, statuses }: { since: string; statuses?: Record<Status, number> }): ReactNode {
  const repo = useRepo();
  const address = useAddress();
  const waiting = useWaitingRuns();
  const pilots = usePilots();
  const alerts = useListing<Alert>('/v1/alerts', { query: { repo, limit: 1 }, everyMs: EVERY_MS });
  const nights = useListing<NightRecord>('/v1/jobs/nightly', { query: { repo, limit: 1 }, everyMs: EVERY_MS });
  const { failed = 0, budget_exhausted: exhausted = 0 } = statuses ?? {};
  const troubles = [
    failed > 0 && { text: `${count(failed)} failed`, href: address('/', { status: 'failed' }) },
    exhausted > 0 && { text: `${count(exhausted)} out of budget`, href: address('/', { status: 'budget_exhausted' }) },
    alerts.data?.some(({ at }) => at >= since) && { text: 'an anomaly', href: address('/health/anomalies') },
    nights.data?.[0]?.status === 'failed' && { text: 'a nightly job failed', href: address('/learning') },
  ].filter((trouble) => !!trouble);

  const isAllWell = statuses && alerts.data && nights.data && troubles.length === 0;
  const more = waiting.hasNextPage ? '+' : '';
  return (
    <Figure
      label="Needs you"
      value={waiting.data ? `${count(waiting.data.length + pilots.length)}${more} waiting` : UNKNOWN}
    >
      <Unread what="The waiting runs" query={waiting} />
      <Unread what="The anomalies" query={alerts} />
      <Unread what="The last night" query={nights} />
      {isAllWell && 'No failure or anomaly in 24 hours'}
      {troubles.length > 0 && 'Also in 24 hours: '}
      {troubles.map(({ text, href }, index) => (
        <Fragment key={text}>
          {index > 0 && ', '}
          <Link href={href}>{text}</Link>
        </Fragment>
      ))}
    </Figure>
  );
}

function Progress(): ReactNode {
  const address = useAddress();
  const query = { repo: useRepo(), since: daysAgo(13) };
  const stats = useJson<Stats>('/v1/stats', { query, everyMs: EVERY_MS });
  const weeks = stats.data && compareWeeks(stats.data.byDay, daysAgo(6));
  const ofRuns = ({ runs }: Week) => `of ${plural(runs, 'run')}`;
  return (
    <Figure label="First-try rate, last 7 days" value={percent(weeks?.latest.rate)}>
      <Unread what="The figures" query={stats} />
      {weeks && (
        <>
          {weeks.latest.runs > 0 ? ofRuns(weeks.latest) : 'No run has ended'}
          {weeks.before.runs > 0 && `; the week before, ${percent(weeks.before.rate)} ${ofRuns(weeks.before)}`}.{' '}
          <Link href={address('/learning')}>Trend</Link>
        </>
      )}
    </Figure>
  );
}

function Workers(): ReactNode {
  const address = useAddress();
  const fleet = useFleet(useRepo()).data;
  if (!isInUse(fleet)) return null;
  const { workers, held, waiting, isStuck } = totalsOf(fleet);
  return (
    <Figure label="Fleet" value={plural(workers, 'worker')}>
      {plural(held, 'job')} under way, {count(waiting)} waiting.{' '}
      <Link href={address('/health/fleet')}>{isStuck ? 'Some cannot start' : 'Workers'}</Link>
    </Figure>
  );
}

/** Silence would read as nothing to report. The page keeps asking, so there is no button. */
function Unread({ what, query }: { what: string; query: Pick<UseQueryResult, 'data' | 'error'> }): ReactNode {
  return query.error && !query.data && <p title={query.error.message}>{what} could not be read.</p>;
}
