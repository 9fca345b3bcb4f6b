import { type ScheduledTask, schedule } from 'node-cron';
import type { NightlySettings } from '../../config/sections/nightly.ts';

/** Calls `ring` at the scheduled times, also when the timer wakes late. It follows the settings that it is last given. */
export function createAlarm(ring: () => void) {
  let current: { key: string; task: ScheduledTask } | undefined;

  function clear(): void {
    current?.task.destroy();
    current = undefined;
  }

  return {
    clear,
    set({ enabled, schedule: pattern, timezone }: NightlySettings): void {
      const key = `${pattern} ${timezone}`;
      if (enabled && key === current?.key) return;
      clear();
      if (!enabled) return;
      const task = schedule(pattern, ring, { timezone, suppressMissedWarning: true });
      task.on('execution:missed', ring);
      current = { key, task };
    },
  };
}
