import type { RunLog } from '../../store/run-log.ts';
import { showEvent } from './event.ts';

/** For work that is no run: its events are shown as they happen, and nothing is stored. */
export function progressLog(): RunLog {
  return {
    event: async (event) => showEvent(event),

    startSpan() {
      const clock = performance.now();
      return async () => Math.round(performance.now() - clock);
    },
  };
}
