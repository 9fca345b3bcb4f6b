import type { ReactNode } from 'react';
import styles from './interval.module.css';

interface IntervalProps {
  estimate: number;
  low: number;
  high: number;
  /** The ends of the scale. What lies beyond them is drawn at them. */
  min: number;
  max: number;
  /** What it shows, in words, for screen readers and the tooltip. */
  label: string;
}

/** An estimate with its interval, at the height of a line of text. It takes the `data-tone` of an element around it. */
export function Interval({ estimate, low, high, min, max, label }: IntervalProps): ReactNode {
  function at(value: number): string {
    const share = max > min ? (value - min) / (max - min) : 0.5;
    return `${Math.min(Math.max(share, 0), 1) * 100}%`;
  }
  return (
    <svg className={styles.interval} role="img" aria-label={label}>
      <title>{label}</title>
      <line className={styles.scale} x1="0" x2="100%" y1="50%" y2="50%" />
      <line className={styles.range} x1={at(low)} x2={at(high)} y1="50%" y2="50%" />
      {min < 0 && max > 0 && <line className={styles.zero} x1={at(0)} x2={at(0)} y1="0" y2="100%" />}
      <circle cx={at(estimate)} cy="50%" r="3.5" />
    </svg>
  );
}
