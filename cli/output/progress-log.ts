import type { RunLog } from '../../store/run-log.ts';
import { formatEvent } from './event.ts';
import { progress } from './terminal.ts';

/** For work that is no run: its events are shown as they happen, and nothing is stored. */
export function progressLog(): RunLog {
  return {
    async event(event) {
      const lines = formatEvent(event);
      if (lines) progress(lines);
    },

    startSpan() {
      const clock = performance.now();
      return async () => Math.round(performance.now() - clock);
    },
  };
}
