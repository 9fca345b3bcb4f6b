import type { ReactNode } from 'react';
import type { Trends } from '../../../../shapes/health/stats.ts';
import { useJson } from '../../../api/queries.ts';
import type { Point } from '../../../charts/line-chart.ts';
import { useRepo } from '../../../state/address.ts';
import { daysAgo } from '../../../state/period.ts';
import { type Label, LabelBadge } from '../../../ui/badge.tsx';
import { onDemand } from '../../../ui/on-demand.tsx';
import { Section } from '../../../ui/page.tsx';
import { Empty, Loaded } from '../../../ui/states.tsx';
import { type Day, MEASURES, type Measure, samplesOf } from './measures.ts';
import {
  type Change,
  changeIn,
  divide,
  type Grain,
  pool,
  type Sample,
  type Span,
  summarize,
  within,
} from './series.ts';
import styles from './trends.module.css';

const EVERY_MS = 30_000;

/** `choice` is the menu of periods. */
export function Progress({ since, choice }: { since: string | undefined; choice: ReactNode }): ReactNode {
  const stats = useJson<Trends>('/v1/stats/trends', { query: { repo: useRepo(), since }, everyMs: EVERY_MS });
  const charts = stats.data?.byDay.length ? chartsOf(stats.data.byDay) : undefined;
  const empty = (
    <Empty title={since ? 'No runs in this period' : 'No runs yet'}>
      Each run adds to the trends of reward, first tries, duplicates and kept lines. Start one with{' '}
      <code>burnish run "REQUEST"</code>
      {since && ', or choose a longer period'}.
    </Empty>
  );
  return (
    <div className={stats.isPending ? styles.awaited : undefined}>
      <Section title={charts?.title ?? 'Trends'} about={charts?.about} actions={choice}>
        <Loaded query={stats}>{() => charts?.plots ?? empty}</Loaded>
      </Section>
    </div>
  );
}

/** The charts share one axis, from the first day with a run until today. */
function chartsOf(days: Day[]): { title: string; about: string; plots: ReactNode } {
  const dates = [...days.map(({ day }) => day), daysAgo(0)].sort();
  const { grain, spans } = divide({ first: dates[0] ?? '', last: dates.at(-1) ?? '' });
  const trends = MEASURES.map((measure) => {
    const samples = samplesOf(days, measure);
    return { title: measure.title, measure, samples, change: changeIn(samples, measure) };
  });

  const points =
    days.length > 1 ? `A point is a ${grain}, in UTC.` : 'There is one day of runs, so each chart has one point.';
  const comparison = trends.some(({ change }) => change)
    ? 'The later half of the days is set against the earlier, and a change is clear when it is well beyond their scatter.'
    : 'A comparison takes about six days and 40 runs.';
  const plots = (
    <div className={styles.trends}>
      {trends.map(({ title, ...trend }) => (
        <Trend key={title} {...trend} grain={grain} spans={spans} />
      ))}
    </div>
  );
  return { title: summarize(trends), about: `${points} ${comparison}`, plots };
}

const LinePlot = onDemand(async () => (await import('../../../charts/line-plot.tsx')).LinePlot, null);

const VERDICTS: Record<Change['verdict'], Label> = {
  better: { label: 'Better', tone: 'good' },
  worse: { label: 'Worse', tone: 'bad' },
  unclear: { label: 'No clear change', tone: 'neutral' },
  drift: { label: 'Higher', tone: 'neutral' },
};

interface TrendProps {
  measure: Measure;
  samples: Sample[];
  change: Change | undefined;
  grain: Grain;
  spans: Span[];
}

function Trend({ measure, samples, change, grain, spans }: TrendProps): ReactNode {
  const { title, format, basis } = measure;
  const whole = pool(samples);
  const label = `${title} by ${grain}`;
  const points = spans.map((span): Point => {
    const { value, count } = pool(within(samples, span));
    return {
      tick: shortDate(span.first, grain),
      label: describeSpan(span),
      value,
      basis: count > 0 ? basis(count) : 'No data',
    };
  });

  return (
    <figure className={styles.trend} aria-label={title}>
      <figcaption>
        <h3 title={measure.meaning}>{title}</h3>
        <p>
          <strong>{format(whole.value)}</strong> {whole.count > 0 && basis(whole.count)}
        </p>
        {change && (
          <p>
            <LabelBadge {...VERDICTS[change.verdict]} /> {format(change.before)}, then {format(change.after)}
            {change.verdict === 'drift' && `, but ${measure.drift}`}
          </p>
        )}
      </figcaption>
      {whole.value === null ? (
        <p className={styles.lacking}>{measure.lacking}</p>
      ) : (
        <div className={styles.plot}>
          <LinePlot label={label} line={{ points, mean: whole.value, leastTop: measure.leastTop, format }} />
        </div>
      )}
    </figure>
  );
}

const inUtc = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat('en', { timeZone: 'UTC', ...options });

const FULL = inUtc({ dateStyle: 'medium' });
const DAY = inUtc({ month: 'short', day: 'numeric' });
const MONTH = inUtc({ month: 'short', year: 'numeric' });

function describeSpan({ first, last }: Span): string {
  return FULL.formatRange(new Date(first), new Date(last));
}

function shortDate(day: string, grain: Grain): string {
  return (grain === 'month' ? MONTH : DAY).format(new Date(day));
}
