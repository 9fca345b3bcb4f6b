// The filters that exports and statistics share.
import { z } from 'zod';
import { Problem } from '../config/problem.ts';

const Moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'must be a date such as 2026-03-31, or a time with its zone such as 2026-03-31T18:00:00Z.',
});

export const PERIOD = {
  since: Moment.optional().describe('Requests made from this day (UTC) or time on'),
  until: Moment.optional().describe('Requests made up to and including this day (UTC) or time'),
};

interface Period {
  since?: string;
  until?: string;
}

/** The first and last moment of a period, written as stored times are, so that they compare as text. */
export function boundsOf(period: Period): Period {
  const since = period.since && new Date(period.since).toISOString();
  const until = period.until && new Date(period.until.replace(/^[\d-]+$/, '$&T23:59:59.999Z')).toISOString();
  if (since && until && since > until) throw new Problem('invalid', '"since" is later than "until". Swap them.');
  return { since, until };
}

export function isSameModel(one: string, other: string): boolean {
  const bare = (name: string) => name.toLowerCase().replace(/^(openai|anthropic):/, '');
  return bare(one) === bare(other);
}
