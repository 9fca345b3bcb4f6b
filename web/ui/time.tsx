import type { ReactNode } from 'react';
import { MINUTE_MS, useMinute } from '../state/clock.ts';

const inFull = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'medium' });
const asDay = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });

/** How long ago, or after a month the day. The whole time is in its tooltip. */
export function Time({ at }: { at: string }): ReactNode {
  const moment = new Date(at);
  useMinute();
  return (
    <time dateTime={at} title={inFull.format(moment)}>
      {ago(moment)}
    </time>
  );
}

function ago(moment: Date): string {
  const minutes = Math.floor((Date.now() - moment.getTime()) / MINUTE_MS);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  const hours = Math.floor(minutes / 60);
  if (hours < 48) return `${hours} h ago`;
  return hours < 30 * 24 ? `${Math.floor(hours / 24)} days ago` : asDay.format(moment);
}
