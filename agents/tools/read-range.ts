import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { decodeText, isBinary } from '../../config/text-file.ts';
import { defineTool, type Tool } from '../loop/tool.ts';
import type { ProjectFiles } from './project-files.ts';

const MOST_LINES = 400;
const MOST_CHARACTERS = 24_000;
const LONGEST_LINE = 1000;

export function readRange(files: ProjectFiles): Tool {
  return defineTool({
    name: 'read_range',
    description: 'Read a file, or lines start to end of it. Each line is shown after its number and a "|".',
    schema: z.object({
      path: z.string(),
      start: z.coerce.number().int().optional(),
      end: z.coerce.number().int().optional(),
    }),
    async run({ path, start = 1, end = -1 }) {
      const bytes = await readFile(await files.existing(path));
      if (isBinary(bytes)) throw new Problem('invalid', `${path} is binary.`);
      if (bytes.length === 0) return `${path} is empty.`;

      const lines = decodeText(bytes).replace(/\n$/, '').split('\n');
      const first = Math.max(start, 1);
      const last = end < 1 ? lines.length : Math.min(end, lines.length);
      if (first > last) throw new Problem('invalid', `That range is empty: ${path} has lines 1 to ${lines.length}.`);

      const shown: string[] = [];
      let size = 0;
      for (const line of lines.slice(first - 1, Math.min(last, first - 1 + MOST_LINES))) {
        const cut = line.length - LONGEST_LINE;
        const text = cut > 0 ? `${line.slice(0, LONGEST_LINE)}[… ${cut} characters cut]` : line;
        size += text.length;
        if (size > MOST_CHARACTERS) break;
        shown.push(`${first + shown.length}|${text}`);
      }
      const next = first + shown.length;
      if (next <= lines.length) shown.push(`[Lines ${next} to ${lines.length} are not shown.]`);
      return shown.join('\n');
    },
  });
}
