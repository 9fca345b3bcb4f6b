import { progress } from '../terminal.ts';

/** Indexing that is over within this time passes in silence. */
const QUIET_MS = 1000;
const LOG_EVERY_MS = 5000;

/** One line that counts up on a terminal; elsewhere, a line now and then. */
export function indexingProgress(): (done: number, total: number) => void {
  let nextLineAt = 0;
  let hasSpoken = false;

  return (done, total) => {
    const now = performance.now();
    if (done === 0) [nextLineAt, hasSpoken] = [now + QUIET_MS, false];
    const isOver = done === total;
    if (isOver ? !hasSpoken : now < nextLineAt) return;

    hasSpoken = true;
    const line = `Indexing: ${done.toLocaleString('en')} of ${total.toLocaleString('en')} files`;
    if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${isOver ? '' : line}`);
    else {
      progress(line);
      nextLineAt = now + LOG_EVERY_MS;
    }
  };
}
