// The only file that loads Recharts, which weighs as much as the rest of the dashboard. Import it lazily.
import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import styles from './line-plot.module.css';
import { ticksFor } from './scale.ts';

export interface Point {
  /** Under the axis. */
  tick: string;
  label: string;
  /** Null leaves a gap. */
  value: number | null;
  /** What the value is of, or why there is none. */
  basis: string;
}

interface LinePlotProps {
  label: string;
  points: Point[];
  /** Drawn as a dashed line. */
  mean: number;
  leastTop: number;
  format(value: number | null): string;
}

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)' } };

/** Fills its parent. With the focus on it, the arrow keys move from point to point. */
export function LinePlot({ label, points, mean, leastTop, format }: LinePlotProps): ReactNode {
  const ticks = ticksFor(
    points.flatMap(({ value }) => value ?? []),
    leastTop,
  );
  const dot = { r: points.length > 7 ? 2 : 3.5, fill: 'var(--accent)', strokeWidth: 0 };

  function tip(point: Point | undefined): ReactNode {
    return (
      <div role="status" className={point && styles.tip}>
        {point && (
          <>
            <div className="muted">{point.label}</div>
            {point.value !== null && <strong>{format(point.value)} </strong>}
            {point.basis}
          </>
        )}
      </div>
    );
  }

  return (
    <LineChart
      responsive
      className={styles.plot}
      data={points}
      margin={{ top: 8, right: 6, bottom: 0, left: 0 }}
      aria-label={`${label}. The arrow keys move between its points.`}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        dataKey="label"
        tickFormatter={(shown) => points.find((point) => point.label === shown)?.tick ?? ''}
        interval="preserveStartEnd"
        minTickGap={36}
        padding={{ left: 6, right: 6 }}
        height={24}
        {...AXIS}
      />
      <YAxis domain={[ticks[0], ticks[2]]} ticks={ticks} interval={0} tickFormatter={format} width={40} {...AXIS} />
      <ReferenceLine y={mean} stroke="var(--accent)" strokeOpacity={0.5} strokeDasharray="3 3" />
      <Tooltip
        filterNull={false}
        isAnimationActive={false}
        cursor={{ stroke: 'var(--line-strong)' }}
        content={({ active, label: shown }) => tip(points.find((point) => active && point.label === shown))}
      />
      <Line
        dataKey="value"
        stroke="var(--accent)"
        strokeWidth={1.5}
        dot={dot}
        activeDot={{ r: 4.5, stroke: 'var(--surface)' }}
        isAnimationActive={false}
      />
    </LineChart>
  );
}
