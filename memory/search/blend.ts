import { embedWeights } from '../embedders/words.ts';
import type { CodeIndex } from '../index/code-index.ts';
import { type Hit, type IndexedFile, identityOf, type Located } from '../index/located.ts';
import type { Terms } from '../terms.ts';
import { type Concept, presenceIn, SHORTEST_PREFIX, scoreKeywords, toConcepts, wordsToLookUp } from './keywords.ts';

export interface Query {
  terms: Terms;
  /** Its descriptive vector by the embedding model, where there is one. The built-in vector is made from the terms. */
  meaning?: Float32Array;
  /** Given when the query is itself a function. */
  structure?: Float32Array;
}

/** What the best hit of each signal gets. A signal with no share is not consulted. */
export interface Shares {
  keywords: number;
  description: number;
  structure?: number;
}

const CANDIDATES = 100;
/** The full-text index only nominates, and its cost grows with every word. */
const NOMINATING_CONCEPTS = 10;

/** For each query, the chunks that any signal nominates, scored by all of them, best first. */
export async function blend(
  index: CodeIndex,
  queries: Query[],
  { files, shares }: { files: IndexedFile[]; shares: Shares },
): Promise<Hit[][]> {
  const rarityOf = await index.rarities(queries.flatMap((query) => wordsToLookUp(query.terms)));
  const concepts = queries.map((query) => toConcepts(query.terms, rarityOf));
  // A typed word may be the start of a name; the words of a function are whole.
  const prefixes = queries.every((query) => !query.structure);
  const search = { files, limit: CANDIDATES, minimum: 0.01 };
  const phrases = concepts.map((list) => toPhrases(list, prefixes));
  const descriptions = queries.map((query, i) => query.meaning ?? embedConcepts(concepts[i] ?? []));
  const structures = queries.flatMap((query) => query.structure ?? []);

  const byKeywords = shares.keywords ? await index.matching(phrases, search) : [];
  const byDescription = shares.description ? await index.nearest('description', descriptions, search) : [];
  const byStructure = shares.structure ? await index.nearest('structure', structures, search) : [];

  const presences = new Map<string, Map<string, number>>();
  const results: Hit[][] = [];
  for (const [i, list] of concepts.entries()) {
    const nominated = [byKeywords[i], byDescription[i], byStructure[i]].flatMap((hits) => hits ?? []);
    const candidates = new Map(nominated.map(({ chunk }): [string, Located] => [identityOf(chunk), chunk]));
    const unread = [...candidates.values()].filter((chunk) => !presences.has(identityOf(chunk)));
    for (const [chunk, keywords] of await index.keywordsOf(unread))
      presences.set(identityOf(chunk), presenceIn(chunk, keywords));

    const hits = [...candidates].map(([id, chunk]) => ({
      chunk,
      score: scoreKeywords(list, presences.get(id) ?? new Map(), { prefixes }),
    }));
    const keywordShare = scaled(hits.sort(byFallingScore), 0);
    const [descriptionShare, structureShare] = [scaled(byDescription[i] ?? []), scaled(byStructure[i] ?? [])];
    const blended = hits
      // Hashed words also meet by chance, so without a model a hit must share a word.
      .filter(({ score }) => score > 0 || index.knowsMeaning)
      .map(({ chunk }) => ({
        chunk,
        score:
          shares.keywords * keywordShare(chunk) +
          shares.description * descriptionShare(chunk) +
          (shares.structure ?? 0) * structureShare(chunk),
      }));
    results.push(blended.sort(byFallingScore));
  }
  return results;
}

export function byFallingScore(a: Hit, b: Hit): number {
  return b.score - a.score;
}

/** From 1 for the best of `hits` down to 0. What a full list lacks scored less than its last, so there its scale starts. */
export function scaled(
  hits: Hit[],
  floor = hits.length >= CANDIDATES ? (hits.at(-1)?.score ?? 0) : 0,
): (chunk: Located) => number {
  const range = (hits[0]?.score ?? 0) - floor;
  const shares = new Map(hits.map(({ chunk, score }) => [identityOf(chunk), range > 0 ? (score - floor) / range : 0]));
  return (chunk) => shares.get(identityOf(chunk)) ?? 0;
}

function toPhrases(concepts: Concept[], withPrefixes: boolean): { terms: string[]; prefixes: string[] } {
  const leading = concepts.slice(0, NOMINATING_CONCEPTS);
  const words = leading.map(({ term }) => term);
  return {
    terms: words,
    prefixes: withPrefixes ? words.filter((word) => word.length >= SHORTEST_PREFIX) : [],
  };
}

/** Stored vectors know nothing of rarity or synonyms, which change with the code around them. The query brings both. */
function embedConcepts(concepts: Concept[]): Float32Array {
  const weights = new Map<string, number>();
  for (const [form, worth] of concepts.flatMap((concept) => [...concept.forms]))
    weights.set(form, Math.max(weights.get(form) ?? 0, worth));
  return embedWeights(weights);
}
