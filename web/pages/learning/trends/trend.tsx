import type { ReactNode } from 'react';
import type { Point } from '../../../charts/line-chart.ts';
import { Badge, type Tone } from '../../../ui/badge.tsx';
import { onDemand } from '../../../ui/on-demand.tsx';
import type { Change } from './change.ts';
import { describeSpan, shortDate } from './dates.ts';
import type { Measure } from './measures.ts';
import { type Grain, pool, type Sample, type Span, within } from './series.ts';
import styles from './trends.module.css';

const LinePlot = onDemand(async () => (await import('../../../charts/line-plot.tsx')).LinePlot, null);

const VERDICTS: Record<Change['verdict'], { label: string; tone: Tone }> = {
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

export function Trend({ measure, samples, change, grain, spans }: TrendProps): ReactNode {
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
            <Badge tone={VERDICTS[change.verdict].tone}>{VERDICTS[change.verdict].label}</Badge> {format(change.before)}
            , then {format(change.after)}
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
