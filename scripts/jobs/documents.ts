import { targetOf } from '../../graph/target.ts';
import { openMemory } from '../../memory/memory.ts';
import type { Job } from './job.ts';

export const embedDocuments: Job = async ({ project, signal }) => {
  const memory = await openMemory({ ...project, signal });
  const counts = await memory.documents.sync(await targetOf(project));
  const { entries, embedded, forgotten } = counts;
  return {
    summary: `${entries} ${entries === 1 ? 'entry' : 'entries'}: ${embedded} embedded, ${forgotten} forgotten`,
    counts,
  };
};
