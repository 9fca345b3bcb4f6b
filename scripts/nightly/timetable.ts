// Times here are readings of the wall clock, counted as if they were UTC. That calendar has no daylight saving, so a
// time that the clocks jump over has still passed, and one that they show twice has one date.

import { createTask, parse } from 'node-cron';
import type { NightlySettings } from '../../config/sections/nightly.ts';
import { DAY_MS } from '../../config/time.ts';

function wallClock(timeZone: string, moment: Date): number {
  return Date.parse(`${moment.toLocaleString('en-US', { timeZone, hourCycle: 'h23' })} UTC`);
}

const dateOf = (time: number) => new Date(time).toISOString().slice(0, 10);

export function dateIn(timeZone: string, moment: Date): string {
  return dateOf(wallClock(timeZone, moment));
}

/** The date of the last scheduled time that has passed since `since`, if one has. */
export function latestSlot(
  { schedule, timezone }: Pick<NightlySettings, 'schedule' | 'timezone'>,
  { since, now }: { since: Date; now: Date },
): string | undefined {
  const { hour, minute, second } = parse(schedule);
  const timesOfDay = hour
    .flatMap((h) => minute.flatMap((m) => second.map((s) => ((h * 60 + m) * 60 + s) * 1000)))
    .sort((a, b) => b - a);
  const [from, to] = [wallClock(timezone, since), wallClock(timezone, now)];

  const calendar = createTask(schedule, () => {}, { timezone: 'UTC' });
  try {
    for (let day = to - (to % DAY_MS); day + DAY_MS > from; day -= DAY_MS) {
      const time = timesOfDay.find((candidate) => day + candidate <= to);
      if (time !== undefined && day + time > from && calendar.match(new Date(day + time))) return dateOf(day);
    }
    return undefined;
  } finally {
    calendar.destroy();
  }
}
