// A claim's calls, on their way to the coordinator: in order, numbered, and as many to a request as are waiting.

import { type Answer, type Batch, type Call, outputOf } from '../protocol.ts';

export type Channel = ReturnType<typeof openChannel>;

interface Waiting {
  call: Call;
  settle(answer: Promise<Answer | undefined>): void;
}

/** A write mostly rides with the read that follows it. */
const LINGER_MS = 20;

export function openChannel(send: (batch: Batch) => Promise<Answer[]>) {
  const waiting: Waiting[] = [];
  let sent = 0;
  let isSending = false;
  let isDue = false;
  let timer: { dueAt: number; clear(): void } | undefined;
  let failure: { error: unknown } | undefined;

  async function flush(): Promise<void> {
    isDue = waiting.length > 0;
    if (isSending) return;
    isSending = true;
    // Those that come meanwhile, and may linger, have a timer of their own.
    while (isDue) {
      isDue = false;
      timer?.clear();
      timer = undefined;
      const batch = waiting.splice(0);
      const answers = send({ first: sent, calls: batch.map(({ call }) => call) });
      sent += batch.length;
      for (const [i, { settle }] of batch.entries()) settle(answers.then((all) => all[i]));
      await answers.catch(() => {});
    }
    isSending = false;
  }

  function enqueue(call: Call, lingerMs: number): Promise<unknown> {
    const answer = new Promise<Answer | undefined>((settle) => waiting.push({ call, settle }));
    const dueAt = performance.now() + lingerMs;
    if (lingerMs === 0) queueMicrotask(flush);
    else if (!timer || dueAt < timer.dueAt) {
      timer?.clear();
      const timeout = setTimeout(flush, lingerMs);
      timer = { dueAt, clear: () => clearTimeout(timeout) };
    }
    return answer.then((given) => outputOf(given ?? {}));
  }

  function throwFailure(): void {
    const { error } = failure ?? {};
    failure = undefined;
    if (error) throw error;
  }

  return {
    async call(call: Call): Promise<unknown> {
      const output = await enqueue(call, 0);
      throwFailure();
      return output;
    },

    /** A write that is not waited for. If it fails, the next call does. */
    post(call: Call, lingerMs = LINGER_MS): void {
      enqueue(call, lingerMs).catch((error: unknown) => {
        failure ??= { error };
      });
    },
  };
}

/** An object whose every method is a call. Only `own` are looked up here. */
export function remote<T extends object>(call: (method: string, args: unknown[]) => unknown, own: Partial<T> = {}): T {
  const get = (_: object, method: string | symbol) => {
    if (Object.hasOwn(own, method)) return Reflect.get(own, method);
    // A promise asks whatever it resolves to for `then`.
    return typeof method === 'string' && method !== 'then' ? (...args: unknown[]) => call(method, args) : undefined;
  };
  return new Proxy({}, { get }) as T;
}
