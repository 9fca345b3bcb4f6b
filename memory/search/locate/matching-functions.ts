import { type IndexedFile, identityOf } from '../../index/located.ts';
import { synonymsOf } from '../../synonyms.ts';
import { describe } from '../../terms.ts';
import { scaled } from '../blend.ts';
import { presenceIn, SHORTEST_PREFIX, SYNONYM_STRENGTH, scoreKeywords, toConcepts } from '../keywords.ts';
import { WEIGHTS } from '../search.ts';
import { scoreChunks } from './code-signals.ts';
import type { Wording } from './request.ts';
import { add } from './signals.ts';
import type { Tree } from './tree.ts';

const MOST_SCORED = 100;
const MOST_FILES = 40;
/** Only the rarest terms are looked up in their other forms. */
const VARIED_TERMS = 6;

/** Scores the functions that best match the request as `search` does, but by this tree's own counts of words. */
export async function matchingFunctions(tree: Tree, wording: Wording, sources: IndexedFile[]) {
  const { index } = tree;
  const rough = await scoreChunks(tree, wording);
  const rarities = new Map<string, number>();
  for (const [term, { weight }] of wording.terms) {
    rarities.set(term, weight * tree.rarityAmongChunks(await tree.find([term])));
  }
  for (const [term, rarity] of [...rarities].sort((a, b) => b[1] - a[1]).slice(0, VARIED_TERMS)) {
    for (const form of [term, ...synonymsOf(term)]) {
      const isPrefix = form === term && term.length >= SHORTEST_PREFIX;
      const found = await tree.find([form], { parts: ['name', 'summary'], isPrefix });
      const worth = Math.min(rarity, tree.rarityAmongChunks(found));
      if (!rarities.has(form)) rarities.set(form, worth);
      for (const chunk of found.chunks) add(rough, chunk, SYNONYM_STRENGTH * worth);
    }
  }

  const best = tree.bestFunctions(rough, MOST_SCORED);
  const files = [...new Set(best.map(({ file }) => file))].slice(0, MOST_FILES);
  const wanted = new Set(best.map(identityOf));
  const nominated = (await index.chunksOf(files)).filter((chunk) => wanted.has(identityOf(chunk)));
  const concepts = toConcepts(describe({ body: wording.text }), (term) => rarities.get(term) ?? 0);
  const scores = new Map<string, number>();
  for (const [chunk, keywords] of await index.keywordsOf(nominated)) {
    scores.set(identityOf(chunk), scoreKeywords(concepts, presenceIn(chunk, keywords), { prefixes: true }));
  }

  const meaning = await index.meaningOf(wording.text);
  if (!meaning) return { files, scores };
  const search = { files: sources, limit: MOST_FILES, minimum: 0.01 };
  const [near = []] = await index.nearest('description', [meaning], search);
  const worth = (Math.max(...scores.values(), Number.EPSILON) * WEIGHTS.model.description) / WEIGHTS.model.keywords;
  const shareOf = scaled(near, near.length === search.limit ? near.at(-1)?.score : 0);
  for (const { chunk } of near)
    scores.set(identityOf(chunk), (scores.get(identityOf(chunk)) ?? 0) + worth * shareOf(chunk));
  return { files: [...files, ...near.map(({ chunk }) => chunk.file)], scores };
}
