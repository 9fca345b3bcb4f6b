import { DAY_MS } from '../../../state/clock.ts';

// Days are written as the statistics write them: 2026-03-01, in UTC.
const MOST_POINTS = 45;

/** One day's figure, and how many runs or attempts it is of. */
export interface Sample {
  day: string;
  value: number;
  count: number;
}

export interface Pooled {
  value: number | null;
  count: number;
}

export interface Span {
  first: string;
  last: string;
}

export type Grain = 'day' | 'week' | 'month';

/** The figure of several days together, each weighing as much as it is of. */
export function pool(samples: Sample[]): Pooled {
  const count = samples.reduce((sum, sample) => sum + sample.count, 0);
  const total = samples.reduce((sum, sample) => sum + sample.value * sample.count, 0);
  return { value: count > 0 ? total / count : null, count };
}

export function within(samples: Sample[], { first, last }: Span): Sample[] {
  return samples.filter(({ day }) => day >= first && day <= last);
}

/** Cuts a span into days, or into calendar weeks or months where the days would be too many to read. */
export function divide({ first, last }: Span): { grain: Grain; spans: Span[] } {
  const length = (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  const grain = grainFor(length);
  const spans: Span[] = [];
  for (let passed = 0; passed < length; passed++) {
    const date = new Date(Date.parse(first) + passed * DAY_MS);
    const day = date.toISOString().slice(0, 10);
    const current = spans.at(-1);
    if (current && !BEGINS[grain](date)) current.last = day;
    else spans.push({ first: day, last: day });
  }
  return { grain, spans };
}

function grainFor(days: number): Grain {
  if (days <= MOST_POINTS) return 'day';
  return days <= MOST_POINTS * 7 ? 'week' : 'month';
}

const BEGINS: Record<Grain, (date: Date) => boolean> = {
  day: () => true,
  week: (date) => date.getUTCDay() === 1,
  month: (date) => date.getUTCDate() === 1,
};
