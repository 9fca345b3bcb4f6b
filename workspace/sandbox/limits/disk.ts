import { lstatSync, readdirSync, realpathSync, rmSync, type Stats, statfsSync, statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeExcess, MB } from './limits.ts';
import { BLOCK_BYTES, namelessBytes, unlessGone } from './usage.ts';

const USUAL_BYTES = 51_200 * MB;
/** A run that holds less than this is not what has filled the disk. */
const LEAST_BYTES = 1024 * MB;
/** Others may free this much between two readings, which hides as much that the run has written. */
const HIDDEN_BYTES = 256 * MB;
const KEPT_BYTES = 10 * MB;
const FILES_PER_TURN = 1000;

/**
 * Holds one run's `folders`, which are on one disk, to a size. Adding up their files is slow, so that waits until the
 * disk has lost half the room that they had left, or little room is left.
 */
export function createDiskMeter(folders: [string, ...string[]], diskMb?: number) {
  const [disk] = folders;
  let held = 0;
  let lost = 0;

  function freeBytes(): number {
    const { bavail, bsize } = statfsSync(disk);
    return bavail * bsize;
  }

  function allowed(): number {
    if (diskMb) return diskMb * MB;
    return Math.max(Math.min(USUAL_BYTES, 0.9 * (held + lost + freeBytes())), LEAST_BYTES);
  }

  async function measure(root: string): Promise<string | undefined> {
    let total = await namelessBytes(root, statSync(disk).dev);
    await eachFile(folders, (_, { blocks, nlink }) => {
      total += (blocks * BLOCK_BYTES) / Math.max(nlink, 1);
    });
    [held, lost] = [total, 0];
    const most = allowed();
    return held > most ? describeExcess('diskMb', Math.floor(most / MB)) : undefined;
  }

  /** For one command, from now on. */
  return () => {
    const since = Date.now();
    let free = freeBytes();
    let measuring: Promise<string | undefined> | undefined;
    let isOver = false;
    return {
      async gauge(root: string): Promise<string | undefined> {
        const before = free;
        free = freeBytes();
        lost += Math.max(before - free, 0);
        const most = allowed();
        const isFar = most - held > HIDDEN_BYTES && lost < Math.max((most - held) / 2, most / 100);
        if (!measuring && isFar) return undefined;
        measuring ??= measure(root);
        const excess = await measuring;
        measuring = undefined;
        isOver ||= excess !== undefined;
        return excess;
      },

      async clearUp(): Promise<void> {
        if (!isOver) return;
        isOver = false;
        await deleteBulk(folders, since);
        [held, lost] = [0, 0];
      },
    };
  };
}

/** Else the next snapshot would store it. The first small files stay: a command often edits code before it runs it. */
async function deleteBulk(folders: string[], since: number): Promise<void> {
  const written: { file: Buffer; bytes: number; at: number }[] = [];
  await eachFile(folders, (file, { blocks, ctimeMs }) => {
    if (ctimeMs >= since) written.push({ file, bytes: blocks * BLOCK_BYTES, at: ctimeMs });
  });
  let kept = 0;
  for (const [i, { file, bytes }] of written.sort((a, b) => a.at - b.at).entries()) {
    if (i % FILES_PER_TURN === 0) await nextTurn();
    if (kept + bytes <= KEPT_BYTES) kept += bytes;
    // A service may meanwhile have put a link in a folder's place.
    else unlessGone(() => realpathSync.native(file, 'buffer').equals(file) && rmSync(file));
  }
}

async function eachFile(folders: string[], visit: (file: Buffer, found: Stats) => void): Promise<void> {
  const pending: Buffer[] = folders.map((folder) => Buffer.from(folder));
  for (let seen = 1, file = pending.pop(); file; seen++, file = pending.pop()) {
    if (seen % FILES_PER_TURN === 0) await nextTurn();
    const entry = file;
    const found = unlessGone(() => lstatSync(entry));
    if (found?.isFile()) visit(entry, found);
    if (!found?.isDirectory()) continue;
    for (const name of unlessGone(() => readdirSync(entry, 'buffer')) ?? []) {
      pending.push(Buffer.concat([entry, Buffer.from('/'), name]));
    }
  }
}
