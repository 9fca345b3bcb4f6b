import type { Place } from '../../store/shapes/attempt.ts';
import { isTestFile } from '../../workspace/test-files.ts';
import type { CodeIndex } from '../index/code-index.ts';
import { type Hit, type IndexedFile, type Located, placeOf } from '../index/located.ts';
import { termsOf } from '../terms.ts';
import { blend, byFallingScore, type Shares } from './blend.ts';
import { symbolGraph } from './symbol-graph.ts';

export interface SearchResult extends Place {
  score: number;
  /** How many other files call it. */
  callers: number;
  text: string;
}

export interface Search {
  tree: string;
  query: string;
  limit: number;
  /** Only functions outside tests: code that could be reused. */
  helpersOnly?: boolean;
  /** For measuring one signal without the others. */
  weights?: Weights;
}

export interface Weights extends Shares {
  /** For a query whose words are in the file's path. */
  path: number;
  /** For a function that other good hits call, or that many files use. */
  graph: number;
}

export const WEIGHTS = {
  builtIn: { keywords: 0.7, vector: 0.3, path: 0.3, graph: 0.1 },
  model: { keywords: 0.5, vector: 0.5, path: 0.3, graph: 0.1 },
};
/** Someone who types a function's name wants that function. */
const EXACT_NAME = 0.5;
/** Whoever searches code mostly wants a function that does the thing, not a test of it or words about it. */
const SECOND_CHOICE = 0.6;
const SHORTEST_PREFIX = 4;
const MOST_TERMS = 64;
const GRAPH_SIZE = 30;

/** Searches one tree by keywords, vectors, paths and the symbol graph. */
export async function searchCode(index: CodeIndex, search: Search): Promise<SearchResult[]> {
  const { query, limit, helpersOnly } = search;
  const weights = search.weights ?? WEIGHTS[index.knowsMeaning ? 'model' : 'builtIn'];
  const all = (await index.viewOf(search.tree)).files;
  const files = helpersOnly ? all.filter((file) => file.functionCount > 0 && !isTestFile(file.path)) : all;

  const terms = [...new Set(termsOf(query))].slice(0, MOST_TERMS);
  const prefixes = terms.filter((term) => term.length >= SHORTEST_PREFIX);
  const [found = []] = await blend(index, [{ vector: await index.embedQuery(query), terms, prefixes }], {
    files,
    shares: weights,
  });

  const identifiers = query.match(/[\p{L}\d_$]+/gu) ?? [];
  const names = new Set(identifiers.filter((word) => identifiers.length === 1 || /.[\p{Lu}_]/u.test(word)));
  const hits = found
    .filter(({ chunk }) => !helpersOnly || isHelper(chunk))
    .map(({ chunk, score }) => {
      const bonus = weights.path * shareInPath(terms, chunk.file) + (names.has(chunk.symbol) ? EXACT_NAME : 0);
      return { chunk, score: (score + bonus) * (isHelper(chunk) ? 1 : SECOND_CHOICE) };
    })
    .sort(byFallingScore)
    .slice(0, Math.max(GRAPH_SIZE, limit));

  const graph = await symbolGraph(
    index,
    hits.map((hit) => hit.chunk),
    all,
  );
  const withGraph = ({ chunk, score }: Hit) => {
    const callers = graph.callerCount(chunk);
    const bestCaller = hits.find((other) => other.chunk !== chunk && graph.calls(other.chunk, chunk))?.score ?? 0;
    return { chunk, callers, score: score * (1 + weights.graph * (bestCaller + callers / (callers + 2))) };
  };
  const best = hits.map(withGraph).sort(byFallingScore).slice(0, limit);

  const texts = await index.textOf(best.map((hit) => hit.chunk));
  return best.map(({ chunk, score, callers }, i) => ({
    ...placeOf(chunk),
    score: Number(score.toFixed(4)),
    callers,
    text: texts[i] ?? '',
  }));
}

function isHelper({ fn, file }: Located): boolean {
  return fn !== undefined && !fn.isTest && !isTestFile(file.path);
}

function shareInPath(terms: string[], file: IndexedFile): number {
  const inPath = termsOf(file.path);
  return terms.filter((term) => inPath.includes(term)).length / Math.max(terms.length, 1);
}
