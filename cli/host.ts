import { resolveHome } from '../config/home.ts';
import type { Host } from '../graph/project.ts';
import { openStore } from '../store/store.ts';

/** Opens Burnish's data for the length of `work`. */
export async function withHost<T>(work: (host: Host) => Promise<T>, env = process.env): Promise<T> {
  const store = await openStore(resolveHome(env));
  try {
    return await work({ store, env });
  } finally {
    store.close();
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
