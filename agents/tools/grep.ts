import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { defineTool, type Tool } from '../loop/tool.ts';
import { type ProjectFiles, savedOutputName } from './project-files.ts';

const MOST_MATCHES = 80;
const CONTEXT = 100;

export function grep(files: ProjectFiles): Tool {
  return defineTool({
    name: 'grep',
    description: 'Find lines by regular expression. include and exclude are globs.',
    schema: z.object({
      query: z
        .string()
        .min(1)
        .refine((query) => !/[\0\n]/.test(query), 'must be one line of text'),
      include: z.string().optional(),
      exclude: z.string().optional(),
    }),
    async run({ query, include, exclude }) {
      const isIncluded = globMatcher(include || '**');
      const isExcluded = exclude ? globMatcher(exclude) : () => false;
      const inSavedOutput = savedOutputName(include ?? '') !== undefined;

      const search = async (...flags: string[]) => {
        const matches: string[] = [];
        const args = ['--null', '--column', '--smart-case', '--crlf', ...flags, `--regexp=${query}`];
        for await (const record of files.ripgrep(args, { inSavedOutput })) {
          const [, file, line, column, text = ''] = /^([^\0]+)\0(\d+):(\d+):(.*)$/s.exec(record) ?? [];
          if (!file || !isIncluded(file) || isExcluded(file)) continue;
          if (matches.length === MOST_MATCHES) return [...matches, '[There are more matches. Narrow the search.]'];
          matches.push(`${file}:${line}:${around(text, Number(column) - 1)}`);
        }
        return matches;
      };

      // A query such as `total(` is no regular expression, but it is clear what it means.
      const matches = await search().catch(async (error: unknown) => {
        if (!(error instanceof Problem)) throw error;
        const literal = await search('--fixed-strings');
        if (literal.length > 0) return literal;
        throw new Problem('invalid', `No line holds that text, and it is no regular expression:\n${error.message}`);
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
