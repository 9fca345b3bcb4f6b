import { z } from 'zod';
import { defineTool, type Tool } from '../loop/tool.ts';
import { globMatcher, type ProjectFiles } from './project-files.ts';

const MOST_FILES = 200;

export function listFiles(files: ProjectFiles): Tool {
  return defineTool({
    name: 'list_files',
    description: 'List files, all or those that match a glob.',
    schema: z.object({ glob: z.string().optional() }),
    async run({ glob }) {
      const matches = globMatcher(glob || '**');
      return (
        describeFiles(
          (await files.list()).filter((file) => matches(file)),
          MOST_FILES,
        ) || 'No files match.'
      );
    },
  });
}

/** A listing of at most about `limit` lines. Where the files are too many, deep folders are given as counts. */
export function describeFiles(files: string[], limit: number): string {
  const atDepth = (depth: number) => {
    const counts = new Map<string, number>();
    for (const file of files) {
      const parts = file.split('/');
      const entry = parts.length > depth ? `${parts.slice(0, depth).join('/')}/` : file;
      counts.set(entry, (counts.get(entry) ?? 0) + 1);
    }
    return [...counts].map(([entry, count]) => (entry.endsWith('/') ? `${entry} (${count} files)` : entry));
  };

  const listings = [Number.POSITIVE_INFINITY, 6, 5, 4, 3, 2, 1].map(atDepth);
  const fitting = listings.find((lines) => lines.length <= limit && (lines.length > 1 || files.length === 1));
  if (fitting) return fitting.join('\n');
  if (files.length === 0) return '';
  const coarsest = listings.findLast((lines) => lines.length > 1) ?? files;
  return [...coarsest.slice(0, limit), `[… and ${coarsest.length - limit} more. Use a narrower glob.]`].join('\n');
}
