import { firstLines, nameAndPlace } from '../../../agents/prompt.ts';
import { Problem } from '../../../config/problem.ts';
import { plural } from '../../../config/words.ts';
import type { SearchResult } from '../../../memory/search/search.ts';
import type { CommonOptions, Result } from '../../command.ts';
import { treeAt, withMemory } from '../../memory.ts';
import { paint } from '../../output/terminal.ts';
import { indent } from '../../output/words.ts';

const SHOWN_LINES = 3;

export async function search(options: CommonOptions & { ref?: string; limit: number }, query = ''): Promise<Result> {
  if (!query.trim())
    throw new Problem('invalid', 'The query is blank. Say what the code does: burnish search "round money to cents"');
  return withMemory(options, async ({ memory, repository }) => {
    const found = await memory.search({ tree: await treeAt(repository, options.ref), query, limit: options.limit });
    return {
      json: { results: found.map(({ text: _, ...result }) => result) },
      text: found.map(formatResult).join('\n\n') || 'Nothing matches. Try other words.',
    };
  });
}

function formatResult(result: SearchResult): string {
  const use = result.callers > 0 ? `, called from ${plural(result.callers, 'other file')}` : '';
  const heading = `${paint('bold', nameAndPlace(result))} ${paint('dim', `score ${result.score.toFixed(2)}${use}`)}`;
  return `${heading}\n${indent(firstLines(result.text, SHOWN_LINES))}`;
}
