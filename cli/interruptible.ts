import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../config/problem.ts';
import { progress } from './output/terminal.ts';

interface Interrupt {
  signal: NodeJS.Signals;
  again: Promise<unknown>;
}

/** A step that cannot be interrupted, such as a slow fetch, does not keep the process. It is safe to replay. */
const LEAVING_MS = 3000;

export function nextInterrupt(): Promise<Interrupt> {
  return new Promise((resolve) => onInterrupt((signal) => resolve({ signal, again: new Promise(onInterrupt) })));
}

/** After SIGTERM, gives the work under way its time. Then the process has a few seconds left. */
export async function drainOn({ signal, again }: Interrupt, seconds: number, drain: () => Promise<unknown>) {
  if (signal === 'SIGTERM') {
    progress(`Draining: runs under way have ${seconds} s to finish. A second signal stops at once.`);
    await Promise.race([drain(), again, sleep(seconds * 1000, undefined, { ref: false })]);
  }
  exitSoon();
}

export function exitSoon(): void {
  setTimeout(() => process.exit(), LEAVING_MS).unref();
}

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
