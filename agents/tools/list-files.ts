import { z } from 'zod';
import { groupBy } from '../../config/group-by.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { defineTool, type Tool } from '../loop/tool.ts';
import type { ProjectFiles } from './project-files.ts';

const MOST_FILES = 200;

export function listFiles(files: ProjectFiles): Tool {
  return defineTool({
    name: 'list_files',
    description: 'List files, all or those that match a glob.',
    schema: z.object({ glob: z.string().optional() }),
    async run({ glob }) {
      const all = await files.list();
      return describeFiles(glob ? all.filter(globMatcher(glob)) : all, MOST_FILES) || 'No files match.';
    },
  });
}

/** A listing of at most about `limit` lines. Where the files are too many, folders are given as counts. */
export function describeFiles(files: string[], limit: number): string {
  if (files.length <= limit) return files.toSorted().join('\n');
  const entries = entriesIn('', files);
  // Shallow folders are opened first, and those of tools, such as .github/, last.
  const rank = (folder: string) => folder.split('/').length + (folder.startsWith('.') ? 100 : 0);
  const closed = [...entries.keys()].filter(isFolder);

  // Opening a folder never makes a listing shorter.
  while (closed.length > 0 && entries.size <= limit) {
    const [folder = ''] = closed.sort((a, b) => rank(a) - rank(b)).splice(0, 1);
    const inside = entriesIn(folder, entries.get(folder) ?? []);
    if (entries.size > 1 && entries.size - 1 + inside.size > limit) continue;
    entries.delete(folder);
    for (const [entry, held] of inside) entries.set(entry, held);
    closed.push(...[...inside.keys()].filter(isFolder));
  }

  const lines = [...entries]
    .map(([entry, held]) => (isFolder(entry) ? `${entry} (${held.length} files)` : entry))
    .sort();
  if (lines.length <= limit) return lines.join('\n');
  return [...lines.slice(0, limit), `[… and ${lines.length - limit} more. Use a narrower glob.]`].join('\n');
}

function isFolder(entry: string): boolean {
  return entry.endsWith('/');
}

/** What lies directly in `folder`, each with the files that it stands for. A folder of one file is given as that file. */
function entriesIn(folder: string, files: string[]): Map<string, string[]> {
  const groups = groupBy(files, (file) => file.slice(0, file.indexOf('/', folder.length) + 1) || file);
  return new Map([...groups].map(([entry, held]) => [held.length === 1 ? held.join() : entry, held]));
}
