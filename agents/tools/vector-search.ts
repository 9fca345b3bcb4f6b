import { z } from 'zod';
import type { Memory } from '../../memory/memory.ts';
import type { SearchResult } from '../../memory/search/search.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import { defineTool, type Tool } from '../loop/tool.ts';
import { fenced, firstLines, nameAndPlace } from '../prompt.ts';

export function vectorSearch(memory: Memory, worktree: Worktree): Tool {
  return defineTool({
    name: 'vector_search',
    description: 'Find existing code by what it does, such as "round money to cents".',
    schema: z.object({ query: z.string().min(1) }),
    async run({ query }) {
      const results = await memory.search({ tree: await worktree.snapshot(), query, limit: 6 });
      return (
        results.map((result) => describeResult(result, 15)).join('\n\n') || 'Nothing matches. Try other words, or grep.'
      );
    },
  });
}

export function describeResult(result: SearchResult, lines: number): string {
  const use =
    result.callers > 0 ? `, called from ${result.callers} other ${result.callers === 1 ? 'file' : 'files'}` : '';
  return `${nameAndPlace(result)}${use}\n${fenced(firstLines(result.text, lines))}`;
}
