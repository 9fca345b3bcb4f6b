import { Problem } from '../config/problem.ts';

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

/** Calls `handler` at the first Ctrl-C or SIGTERM. A second one ends the process as usual. Returns a way to stop listening. */
export function onInterrupt(handler: (signal: NodeJS.Signals) => void): () => void {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const stopListening = () => {
    for (const signal of signals) process.off(signal, listener);
  };
  const listener = (signal: NodeJS.Signals) => {
    // The handler goes first: if it listens anew, no moment is left in which a signal would end the process.
    handler(signal);
    stopListening();
  };
  for (const signal of signals) process.on(signal, listener);
  return stopListening;
}
