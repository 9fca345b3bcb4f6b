// What a sandbox uses, read through its `root`, whose /proc lists its own processes alone. Any may end while it is read.
import { readdirSync, readFileSync, statfsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';

export const BLOCK_BYTES = 512;
const READS_PER_TURN = 200;

interface Process {
  folder: string;
  /** Counts in full the pages that it shares with others. */
  bytes: number;
}

/** Undefined as soon as there are more than `most` threads, so that a flood of processes is not read to its end. */
export async function processesIn(root: string, most: number): Promise<Process[] | undefined> {
  const folders = processFolders(root);
  if (folders.length > most) return undefined;
  const processes: Process[] = [];
  let threads = 0;
  for (const folder of folders) {
    const status = unlessGone(() => readFileSync(`${folder}/status`, 'latin1')) ?? '';
    threads += sumOf(status, /^Threads:\s*(\d+)/gm);
    if (threads > most) return undefined;
    processes.push({ folder, bytes: sumOf(status, /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm) * 1024 });
    if (processes.length % READS_PER_TURN === 0) await nextTurn();
  }
  return processes;
}

/** Forked workers share most of their pages. Dividing those among them is slow, so it is done only when it matters. */
export async function memoryOver(processes: Process[], mostBytes: number): Promise<boolean> {
  if (processes.reduce((sum, { bytes }) => sum + bytes, 0) <= mostBytes) return false;
  let total = 0;
  for (const { folder, bytes } of processes) {
    const shares = await readFile(`${folder}/smaps_rollup`, 'latin1').catch(() => '');
    total += Math.min(bytes, sumOf(shares, /^(?:Pss|SwapPss):\s*(\d+)/gm) * 1024);
  }
  return total > mostBytes;
}

/** What the file systems at `folders` hold. */
export function bytesIn(root: string, folders: string[]): number {
  const found = folders.flatMap((folder) => unlessGone(() => statfsSync(root + folder)) ?? []);
  return found.reduce((sum, { blocks, bfree, bsize }) => sum + (blocks - bfree) * bsize, 0);
}

/** What is in the files on `device` that are open and have no name, as temporary files often have none. */
export async function namelessBytes(root: string, device: number): Promise<number> {
  const sizes = new Map<number, number>();
  for (const folder of processFolders(root)) {
    for (const descriptor of unlessGone(() => readdirSync(`${folder}/fd`)) ?? []) {
      const file = unlessGone(() => statSync(`${folder}/fd/${descriptor}`));
      if (file?.nlink === 0 && file.dev === device) sizes.set(file.ino, file.blocks * BLOCK_BYTES);
    }
    await nextTurn();
  }
  return [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
}

export function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function processFolders(root: string): string[] {
  const names = unlessGone(() => readdirSync(`${root}/proc`)) ?? [];
  return names.filter((name) => /^\d+$/.test(name)).map((pid) => `${root}/proc/${pid}`);
}

function sumOf(text: string, fields: RegExp): number {
  return [...text.matchAll(fields)].reduce((sum, [, value]) => sum + Number(value), 0);
}
