import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { defineTool, type Tool } from '../loop/tool.ts';
import { globMatcher, type ProjectFiles } from './project-files.ts';

const MOST_MATCHES = 80;
const CONTEXT = 100;

export function grep(files: ProjectFiles): Tool {
  return defineTool({
    name: 'grep',
    description: 'Find lines by regular expression. include and exclude are globs.',
    schema: z.object({ query: z.string().min(1), include: z.string().optional(), exclude: z.string().optional() }),
    async run({ query, include, exclude }) {
      const isIncluded = globMatcher(include || '**');
      const isExcluded = exclude ? globMatcher(exclude) : () => false;

      const search = async (...flags: string[]) => {
        const matches: string[] = [];
        for await (const record of files.ripgrep([
          '--null',
          '--column',
          '--smart-case',
          ...flags,
          `--regexp=${query}`,
        ])) {
          const [, file, line, column, text = ''] = /^([^\0]+)\0(\d+):(\d+):(.*)$/s.exec(record) ?? [];
          if (!file || !isIncluded(file) || isExcluded(file)) continue;
          if (matches.length === MOST_MATCHES) return [...matches, '[There are more matches. Narrow the search.]'];
          matches.push(`${file}:${line}:${around(text, Number(column) - 1)}`);
        }
        return matches;
      };

      // A query such as `total(` is no regular expression, but it is clear what it means.
      const matches = await search().catch((error: unknown) => {
        if (error instanceof Problem) return search('--fixed-strings');
        throw error;
      });
      return matches.join('\n') || 'No matches.';
    },
  });
}

/** A long line is cut to the text around its match, whose offset ripgrep gives in bytes. */
function around(text: string, byteOffset: number): string {
  if (text.length <= 3 * CONTEXT) return text;
  const at = Buffer.from(text).subarray(0, byteOffset).toString().length;
  return `[line of ${text.length} characters, cut] ${text.slice(Math.max(at - CONTEXT, 0), at + 2 * CONTEXT)}`;
}
