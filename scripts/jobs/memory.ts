import { plural } from '../../config/words.ts';
import { targetOf } from '../../graph/workspace.ts';
import { SizeChanged } from '../../memory/embedders/models/size.ts';
import { type Memory, type MemoryOptions, openMemory } from '../../memory/memory.ts';
import { resolveCommit } from '../../workspace/git/refs.ts';
import type { Job } from './job.ts';

/** Indexes the target's code and history, so that the morning's first run does not have to. */
export const syncIndex: Job = async ({ project, signal, fetchTarget }) => {
  const { repository } = project;
  const target = await targetOf(project);
  const warnings = await fetchTarget();

  let added = 0;
  const onProgress = (done: number) => {
    added = done;
  };
  const tip = await resolveCommit(repository.git, target);
  const { files } = await withQuietMemory({ ...project, signal, onProgress }, async ({ index, history }) => {
    await history.pastOf(tip);
    return index.viewOf(tip);
  });
  const functions = files.reduce((sum, file) => sum + file.functionCount, 0);
  return {
    summary: `${target} has ${plural(functions, 'function')} in ${plural(files.length, 'file')}; read ${plural(added, 'new file')}.`,
    counts: { files: files.length, functions, added },
    warnings,
  };
};

export const embedDocuments: Job = async ({ project, signal }) => {
  const target = await targetOf(project);
  const warnings: string[] = [];
  const counts = await withQuietMemory({ ...project, signal }, (memory) =>
    memory.documents.sync(target, (text) => warnings.push(text)),
  );
  const { entries, embedded, forgotten } = counts;
  return {
    summary: `${plural(entries, 'entry', 'entries')}: ${embedded} embedded, ${forgotten} forgotten`,
    counts,
    warnings,
  };
};

/** Opens the memory without a word to the embedders, so that a night with nothing new sends them nothing. */
async function withQuietMemory<T>(options: MemoryOptions, work: (memory: Memory) => Promise<T>): Promise<T> {
  try {
    return await work(await openMemory({ ...options, trustsLastSize: true }));
  } catch (error) {
    if (!(error instanceof SizeChanged)) throw error;
    return work(await openMemory(options));
  }
}
