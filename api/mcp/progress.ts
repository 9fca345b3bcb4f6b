import type { ProgressNotification, ProgressToken } from '@modelcontextprotocol/sdk/types.js';

/** A client may give a call up when it hears nothing, so the last message is repeated while a step lasts. */
const HEARTBEAT_MS = 5000;

export function startProgress(
  progressToken: ProgressToken | undefined,
  send: (notification: ProgressNotification) => Promise<void>,
): { report(message: string): void; stop(): void } {
  if (progressToken === undefined) return { report() {}, stop() {} };
  let progress = 0;
  let last = 'Working';
  const report = (message: string) => {
    last = message;
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone needs no news.
    send({ method: 'notifications/progress', params }).catch(() => {});
  };
  const heartbeat = setInterval(() => report(last), HEARTBEAT_MS);
  return { report, stop: () => clearInterval(heartbeat) };
}
