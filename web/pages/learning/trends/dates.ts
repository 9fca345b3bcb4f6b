import type { Grain, Span } from './series.ts';

const inUtc = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat('en', { timeZone: 'UTC', ...options });

const FULL = inUtc({ dateStyle: 'medium' });
const DAY = inUtc({ month: 'short', day: 'numeric' });
const MONTH = inUtc({ month: 'short', year: 'numeric' });

export function describeSpan({ first, last }: Span): string {
  return FULL.formatRange(new Date(first), new Date(last));
}

export function shortDate(day: string, grain: Grain): string {
  return (grain === 'month' ? MONTH : DAY).format(new Date(day));
}
