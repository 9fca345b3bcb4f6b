import { termsOf } from '../../terms.ts';
import { quote, type Wording } from './request.ts';
import { add, relative, type Signal, type Signals } from './signals.ts';
import type { Occurrences, Tree } from './tree.ts';
import type { FileSignal } from './weights.ts';

/** For one name, how many files are read to see which of them define it. */
const MOST_DEFINERS = 20;

/** What the files' own text says. `tellingOf` is from 0 to 1: how seldom the repository's commits use a term. */
export async function codeSignals(
  tree: Tree,
  wording: Wording,
  tellingOf: (term: string) => number,
): Promise<Signals<FileSignal>> {
  const weightOf = (term: string) => wording.terms.get(term)?.weight ?? 0;
  const [words, pairs, names]: [Sought[], Sought[], Sought[]] = [[], [], []];
  for (const term of wording.terms.keys()) {
    words.push({ ...(await tree.find([term])), terms: [term], weight: weightOf(term) * tellingOf(term) });
  }
  for (const terms of wording.pairs) {
    pairs.push({ ...(await tree.find(terms)), terms, weight: Math.min(...terms.map(weightOf)) });
  }
  for (const name of wording.names) {
    names.push({ ...(await tree.find(termsOf(name))), terms: [name], weight: 1 });
  }

  const heldBy = (sought: Sought[], file: number) =>
    sought
      .filter(({ counts }) => counts.has(file))
      .sort((a, b) => b.weight * b.rarity - a.weight * a.rarity)
      .flatMap(({ terms }) => terms);
  const mentions = (file: number) => {
    const whole = heldBy(names, file);
    const parts = whole.flatMap(termsOf);
    const others = heldBy(words, file).filter((term) => !parts.includes(term));
    return `mentions ${quote(wording, [...whole, ...others])}`;
  };
  return {
    words: { values: bm25(tree, words, 0.5), why: mentions },
    pairs: { values: relative(bm25(tree, pairs, 0.3), tree.isSource), why: mentions },
    names: { values: relative(bm25(tree, names, 0.3), tree.isSource), why: mentions },
    bestChunk: { values: bestOfEachFile(tree, await scoreChunks(tree, wording)), why: mentions },
    defines: await definitions(tree, wording.names),
  };
}

interface Sought extends Occurrences {
  terms: string[];
  weight: number;
}

/** A file's length and a phrase's frequency in it are both counted in chunks. */
function bm25({ files, usualChunkCount }: Tree, sought: Sought[], lengthEffect: number): Float32Array {
  const scores = new Float32Array(files.length);
  for (const { counts, rarity, weight } of sought) {
    counts.forEach((count, file) => {
      const length = (files[file]?.chunkCount ?? 0) / usualChunkCount;
      add(scores, file, (weight * rarity * count) / (count + 1 - lengthEffect + lengthEffect * length));
    });
  }
  return scores;
}

/** For every chunk, how much of the request it holds. A word in its name counts twice. */
export async function scoreChunks(tree: Tree, { terms }: Wording): Promise<Float32Array> {
  const scores = new Float32Array(tree.fileOfChunk.length);
  for (const [term, { weight }] of terms) {
    const anywhere = await tree.find([term]);
    const worth = weight * tree.rarityAmongChunks(anywhere);
    for (const { chunks } of [anywhere, await tree.find([term], { parts: ['name'] })]) {
      for (const chunk of chunks) add(scores, chunk, worth);
    }
  }
  return scores;
}

function bestOfEachFile({ files, fileOfChunk }: Tree, scores: Float32Array): Float32Array {
  const best = new Float32Array(files.length);
  fileOfChunk.forEach((file, chunk) => {
    best[file] = Math.max(best[file] ?? 0, scores[chunk] ?? 0);
  });
  return best;
}

/** A name that several files define says less about each. */
async function definitions(tree: Tree, names: string[]): Promise<Signal> {
  const values = new Float32Array(tree.files.length);
  const defined = new Map<number, string[]>();
  for (const name of names) {
    const definers = await definersOf(tree, name);
    for (const file of definers) {
      add(values, file, Math.max(definers.filter(tree.isSource).length, 1) ** -0.7);
      defined.set(file, [...(defined.get(file) ?? []), name]);
    }
  }
  return { values, why: (file) => `defines ${defined.get(file)?.slice(0, 3).join(', ')}` };
}

async function definersOf(tree: Tree, name: string): Promise<number[]> {
  const { counts } = await tree.find(termsOf(name));
  const named = (await tree.find(termsOf(name), { parts: ['name'] })).counts;
  const promiseOf = (file: number) => Number(tree.isSource(file)) + Number(named.has(file));
  const likeliest = [...counts.keys()]
    .filter((file) => tree.roles[file] !== 'docs')
    .sort((a, b) => promiseOf(b) - promiseOf(a) || (counts.get(b) ?? 0) - (counts.get(a) ?? 0) || a - b)
    .slice(0, MOST_DEFINERS);
  const chunks = await tree.index.chunksOf(likeliest.flatMap((file) => tree.files[file] ?? []));
  const definers = chunks.filter(({ symbol, fn }) => symbol === name || fn?.container === name).map(({ file }) => file);
  return likeliest.filter((file) => definers.some((definer) => definer === tree.files[file]));
}
