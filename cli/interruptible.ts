import { Problem } from '../config/problem.ts';
import { onInterrupt } from './host.ts';

/** Runs `work` with a signal that Ctrl-C aborts, so that it can clear up after itself. */
export async function whileInterruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stopListening = onInterrupt(() => controller.abort(new Problem('unavailable', 'Interrupted.')));
  try {
    return await work(controller.signal);
  } finally {
    stopListening();
  }
}
