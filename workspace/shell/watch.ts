import { readlinkSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';

/** Looks at a running sandbox through the path of its root, and says which limit it is over, if any. */
export type Gauge = (root: string) => Promise<string | undefined>;

const LOOK_EVERY_MS = 100;

/** What bubblewrap says of a sandbox that it has begun to make. */
const Info = z.object({ 'child-pid': z.number() });

/** Reads the gauges of one sandbox, each at its own pace, until `stop`. Calls `end` if it is over a limit. */
export function watchSandbox(info: Readable, gauges: Gauge[], end: () => void) {
  const first = json(info).then(
    (said) => Info.safeParse(said).data?.['child-pid'],
    () => undefined,
  );
  let isStopped = false;
  let excess: string | undefined;

  async function read(gauge: Gauge): Promise<void> {
    const pid = await first;
    if (!pid || isStopped || !isReady(pid)) return;
    const found = await gauge(`/proc/${pid}/root`);
    if (!found || isStopped) return;
    excess ??= found;
    end();
  }

  async function keepReading(gauge: Gauge): Promise<void> {
    while (!isStopped) {
      await sleep(LOOK_EVERY_MS, undefined, { ref: false });
      await read(gauge);
    }
  }

  for (const gauge of gauges) keepReading(gauge).catch(console.error);
  return {
    lookNow: () => Promise.all(gauges.map(read)).catch(console.error),
    excess: () => excess,
    stop(): void {
      isStopped = true;
    },
  };
}

/** Until its mounts are made, a sandbox's root is still the host's. */
function isReady(pid: number): boolean {
  try {
    return readlinkSync(`/proc/${pid}/root/proc/1/ns/pid`) === readlinkSync(`/proc/${pid}/ns/pid`);
  } catch {
    return false;
  }
}
