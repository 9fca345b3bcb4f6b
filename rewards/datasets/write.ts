import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf, Problem } from '../../config/problem.ts';
import { DAY_MS } from '../../config/time.ts';
import { cardFileOf, describeExport } from './card.ts';
import { type Export, linesOf } from './lines.ts';

const CHUNK_LENGTH = 64_000;
const DRAFT = /^\.burnish-export-.*\.tmp$/;
const ABANDONED_AFTER_MS = DAY_MS;

/** Writes a dataset and its card. Until both are complete, what was at their paths stays as it is. */
export async function writeExport(file: string, dataset: Export): Promise<{ file: string; card: string }> {
  const card = cardFileOf(file);
  const drafts: { draft: string; target: string }[] = [];
  const draftFor = async (written: string) => {
    const { target, mode } = await targetOf(written);
    const draft = path.join(path.dirname(target), `.burnish-export-${randomUUID()}.tmp`);
    drafts.push({ draft, target });
    return { draft, mode };
  };

  try {
    await mkdir(path.dirname(file), { recursive: true });
    await removeAbandonedDrafts(path.dirname(file));
    const [dataDraft, cardDraft] = [await draftFor(file), await draftFor(card)];
    await writeDurably(dataDraft, chunksOf(dataset));
    await writeDurably(cardDraft, [describeExport(file, dataset)]);
    for (const { draft, target } of drafts) await rename(draft, target);
    return { file, card };
  } catch (error) {
    await Promise.allSettled(drafts.map(({ draft }) => rm(draft, { force: true })));
    if (!/^E[A-Z]+$/.test(codeOf(error) ?? '')) throw error;
    const message = `Cannot write ${file}: ${messageOf(error)}. Mend that, or choose another file.`;
    throw new Problem('unavailable', message, { cause: error });
  }
}

/** The lines, joined into pieces that are worth a system call. */
export async function* chunksOf(dataset: Export): AsyncGenerator<string> {
  let chunk = '';
  for await (const line of linesOf(dataset)) {
    chunk += line;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  if (chunk) yield chunk;
}

/** A rename would replace a link or a device, and not write to it. A file that was private stays so. */
async function targetOf(file: string): Promise<{ target: string; mode?: number }> {
  const existing = await stat(file).catch(() => undefined);
  if (!existing) return { target: file };
  if (existing.isFile()) return { target: await realpath(file), mode: existing.mode };
  throw new Problem('invalid', `${file} is not a regular file. Name a file to write, such as dataset.jsonl.`);
}

async function writeDurably(
  { draft, mode }: { draft: string; mode?: number },
  chunks: Iterable<string> | AsyncIterable<string>,
): Promise<void> {
  const handle = await open(draft, 'wx', mode);
  try {
    await writeFile(handle, chunks);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** An export that was killed leaves its draft behind. */
async function removeAbandonedDrafts(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((entry) => DRAFT.test(entry))) {
    const draft = path.join(folder, name);
    const changed = (await stat(draft).catch(() => undefined))?.mtimeMs ?? Date.now();
    if (Date.now() - changed > ABANDONED_AFTER_MS) await rm(draft, { force: true }).catch(() => {});
  }
}
