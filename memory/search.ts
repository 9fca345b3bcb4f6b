import type { Place } from '../store/shapes/attempt.ts';
import { isTestFile } from '../workspace/test-files.ts';
import { embedWords } from './embedders/words.ts';
import { type CodeIndex, placeOf } from './index/code-index.ts';

export interface SearchResult extends Place {
  score: number;
  text: string;
}

/** Below this, hashed words meet by chance. */
const MINIMUM_SCORE = 0.05;

/** The functions of `tree` nearest to a description, tests left out. */
export async function searchCode(
  index: CodeIndex,
  search: { tree: string; query: string; limit: number },
): Promise<SearchResult[]> {
  const files = (await index.sync(search.tree)).filter((file) => !isTestFile(file.path));
  const query = embedWords({ body: search.query });
  const [found = []] = await index.nearest('description', [query], {
    files,
    limit: search.limit,
    minimum: MINIMUM_SCORE,
  });
  const hits = found.slice(0, search.limit);
  const texts = await index.textOf(hits.map((hit) => hit.chunk));
  return hits.map(({ chunk, score }, i) => ({ ...placeOf(chunk), score, text: texts[i] ?? '' }));
}
