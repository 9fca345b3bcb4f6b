import { useChoice } from './address.ts';
import { DAY_MS } from './clock.ts';

export const PERIODS = [
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
  { value: '90', label: 'Last 90 days' },
  { value: 'all', label: 'All time' },
];

export interface Period {
  value: string;
  /** The first day, in UTC, as the API's `since` takes it. */
  since: string | undefined;
  choose(value: string): void;
}

export function usePeriod(): Period {
  const [value = '30', choose] = useChoice('days', PERIODS);
  return { value, since: value === 'all' ? undefined : daysAgo(Number(value) - 1), choose };
}

/** A day in UTC, by which the statistics count. */
export function daysAgo(days: number): string {
  return new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);
}
