import type { Place } from '../../shapes/attempt.ts';
import { isTestFile } from '../../workspace/test-files.ts';
import type { CodeIndex } from '../index/code-index.ts';
import { type Hit, type Located, placeOf } from '../index/located.ts';
import { describe } from '../terms.ts';
import { blend, byFallingScore, type Shares } from './blend.ts';
import { type SymbolGraph, symbolGraph } from './symbol-graph.ts';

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
  /** Only functions outside tests. The briefing's own choice of helpers is measured against this. */
  helpersOnly?: boolean;
  /** For measuring one signal without the others. */
  weights?: Weights;
}

export interface Weights extends Shares {
  /** For a function that other good hits call, or that many files use. */
  graph: number;
}

export const WEIGHTS = {
  builtIn: { keywords: 0.85, description: 0.15, graph: 0.2 },
  model: { keywords: 0.5, description: 0.5, graph: 0.2 },
};
/** Someone who types a function's name wants that function. */
const EXACT_NAME = 0.5;
/** Whoever searches code mostly wants a function that does the thing, not a test of it or words about it. */
const SECOND_CHOICE = 0.6;
const GRAPH_SIZE = 30;

/** Searches one tree by keywords, vectors and the symbol graph. */
export async function searchCode(index: CodeIndex, search: Search): Promise<SearchResult[]> {
  const { query, limit, helpersOnly } = search;
  const weights = search.weights ?? WEIGHTS[index.knowsMeaning ? 'model' : 'builtIn'];
  const all = (await index.viewOf(search.tree)).files;
  const files = helpersOnly ? all.filter((file) => file.functionCount > 0 && !isTestFile(file.path)) : all;

  const asked = { terms: describe({ body: query }), meaning: await index.meaningOf(query) };
  const [found = []] = await blend(index, [asked], { files, shares: weights });

  const identifiers = query.match(/[\p{L}\d_$]+/gu) ?? [];
  const names = new Set(identifiers.filter((word) => identifiers.length === 1 || /.[\p{Lu}_]/u.test(word)));
  const hits = found
    .filter(({ chunk }) => !helpersOnly || isHelper(chunk))
    .map(({ chunk, score }) => {
      const bonus = names.has(chunk.symbol) ? EXACT_NAME : 0;
      return { chunk, score: (score + bonus) * (isHelper(chunk) ? 1 : SECOND_CHOICE) };
    })
    .sort(byFallingScore)
    .slice(0, Math.max(GRAPH_SIZE, limit));

  const chunks = hits.map((hit) => hit.chunk);
  const graph = await symbolGraph(index, chunks, all);
  const withGraph = ({ chunk, score }: Hit) => {
    const callers = graph.callerCount(chunk);
    const bestCaller = hits.find((other) => other.chunk !== chunk && graph.calls(other.chunk, chunk))?.score ?? 0;
    return { chunk, score: score * (1 + weights.graph * (bestCaller + callers / (callers + 2))) };
  };
  return toResults(index, hits.map(withGraph).sort(byFallingScore).slice(0, limit), graph);
}

export async function toResults(index: CodeIndex, hits: Hit[], graph: SymbolGraph): Promise<SearchResult[]> {
  const texts = await index.textOf(hits.map((hit) => hit.chunk));
  return hits.map(({ chunk, score }, i) => ({
    ...placeOf(chunk),
    score: Number(score.toFixed(4)),
    callers: graph.callerCount(chunk),
    text: texts[i] ?? '',
  }));
}

export function isHelper({ fn, file }: Located): boolean {
  return fn !== undefined && !fn.isTest && !isTestFile(file.path);
}
