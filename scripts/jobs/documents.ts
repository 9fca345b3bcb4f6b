import { plural } from '../../config/words.ts';
import { targetOf } from '../../graph/target.ts';
import type { Job } from './job.ts';
import { withQuietMemory } from './with-memory.ts';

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
