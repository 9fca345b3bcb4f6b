import { plural } from '../../config/words.ts';
import { targetOf } from '../../graph/target.ts';
import { resolveCommit } from '../../workspace/git/refs.ts';
import type { Job } from './job.ts';
import { withQuietMemory } from './with-memory.ts';

/** Indexes the target, so that the morning's first run does not have to. */
export const syncIndex: Job = async ({ project, signal, fetchTarget }) => {
  const { repository } = project;
  const target = await targetOf(project);
  const warnings = await fetchTarget();

  let added = 0;
  const onProgress = (done: number) => {
    added = done;
  };
  const tip = await resolveCommit(repository.git, target);
  const { files } = await withQuietMemory({ ...project, signal, onProgress }, ({ index }) => index.viewOf(tip));
  const functions = files.reduce((sum, file) => sum + file.functionCount, 0);
  return {
    summary: `${target} has ${plural(functions, 'function')} in ${plural(files.length, 'file')}; read ${plural(added, 'new file')}.`,
    counts: { files: files.length, functions, added },
    warnings,
  };
};
