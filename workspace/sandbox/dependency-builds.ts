// Go's build cache holds the project as it was compiled from other commits, and so a task's answer. Without that cache
// every command would compile the standard library again. So a task's copy is given only the entries of other code.
import { hash } from 'node:crypto';
import { mkdir, readdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { batchesOf } from '../../config/batches.ts';
import { entryAt } from '../paths.ts';

const GO_BUILD = '.cache/go-build';
const FRESH_FOR_MS = 60_000;
const FILES_AT_ONCE = 16;

interface Options {
  /** The caches that trusted code has filled. */
  sources: string[];
  to: string;
  /** All that is made of the project's code names its folder or its module, for stack traces. */
  marks: string[];
}

const underWay = new Map<string, Promise<void>>();

/** Brings the build cache under `to` up to date with what has been compiled since the last call. */
export function gatherDependencyBuilds(options: Options): Promise<void> {
  const gathering = underWay.get(options.to) ?? gather(options).finally(() => underWay.delete(options.to));
  underWay.set(options.to, gathering);
  return gathering;
}

async function gather({ sources, to, marks }: Options): Promise<void> {
  const stamp = path.join(to, 'gathered');
  const since = Number(await readFile(stamp, 'utf8').catch(() => 0));
  const now = Date.now();
  if (now - since < FRESH_FOR_MS) return;

  async function take(source: string, name: string): Promise<void> {
    const [from, kept] = [path.join(source, GO_BUILD, name), path.join(to, GO_BUILD, name)];
    const found = await stat(from);
    // An action's entry only names its output, and is written again when that changes.
    const isAction = name.endsWith('-a');
    if (!found.isFile() || found.mtimeMs < since - FRESH_FOR_MS || (!isAction && entryAt(kept))) return;
    const bytes = await readFile(from);
    const isWhole = name.endsWith(`${hash('sha256', bytes)}-d`);
    if (!isAction && (!isWhole || marks.some((mark) => bytes.includes(mark)))) return;
    await mkdir(path.dirname(kept), { recursive: true });
    const draft = `${kept}.${process.pid}`;
    await writeFile(draft, bytes);
    await rename(draft, kept);
  }

  let isAnyFilled = false;
  for (const source of sources) {
    const names = await readdir(path.join(source, GO_BUILD), { recursive: true }).catch(() => []);
    const entries = names.filter((name) => /^\w\w\/\w+-[ad]$/.test(name));
    isAnyFilled ||= entries.length > 0;
    // Go may trim its cache meanwhile, and makes again whatever is missing.
    for (const batch of batchesOf(entries, FILES_AT_ONCE)) await Promise.allSettled(batch.map((n) => take(source, n)));
  }
  if (isAnyFilled) await mkdir(to, { recursive: true }).then(() => writeFile(stamp, String(now)));
}
