import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { SAVED_OUTPUT, savedOutputFolder } from '../../workspace/paths.ts';
import { clip } from '../../workspace/shell/clip.ts';
import type { Worktree } from '../../workspace/worktree.ts';

/** All that the shell keeps of one command. */
const LONGEST_FILE = 8_200_000;
const MOST_BYTES = 64_000_000;

/** Keeps `text` beside the worktree, where no commit can hold it, and gives the path by which the file tools know it. */
export async function saveOutput(worktree: Worktree, text: string): Promise<string> {
  const folder = savedOutputFolder(worktree);
  // read_range takes a file with a NUL in it for binary.
  const kept = clip(text, LONGEST_FILE).replaceAll('\0', '\uFFFD');
  const name = `${createHash('sha1').update(kept).digest('hex').slice(0, 8)}.txt`;
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, name), kept);
  await dropOldest(folder);
  return `${SAVED_OUTPUT}/${name}`;
}

async function dropOldest(folder: string): Promise<void> {
  const files = await Promise.all(
    (await readdir(folder)).map(async (name) => ({ name, ...(await stat(path.join(folder, name))) })),
  );
  let total = 0;
  for (const { name, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    total += size;
    if (total > MOST_BYTES) await rm(path.join(folder, name));
  }
}
