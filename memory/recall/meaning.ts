import { hash } from 'node:crypto';
import { batchesOf } from '../../config/batches.ts';
import type { TextEmbedder } from '../embedders/text-embedder.ts';
import type { VectorSpace, VectorStore } from '../vectors/vector-store.ts';

const BATCH = 100;

export const keyOf = (text: string): string => hash('sha1', text);

/** Embeds the texts that `space` has no vector for. Gives how many those were. */
export async function fillSpace(
  space: VectorSpace,
  texts: string[],
  embed: (texts: string[]) => Promise<Float32Array[]>,
): Promise<number> {
  const byKey = new Map(texts.map((text) => [keyOf(text), text]));
  const stored = await space.keys([...byKey.keys()]);
  const missing = [...byKey].filter(([key]) => !stored.has(key));
  for (const batch of batchesOf(missing, BATCH)) {
    const vectors = await embed(batch.map(([, text]) => text));
    await space.put(batch.map(([key], i) => ({ key, vectors: vectors.slice(i, i + 1) })));
  }
  return missing.length;
}

/** The cosine of each text to `topic`, by the search embedder. The built-in one knows only words, and gives nothing. */
export type Nearness = (texts: string[], topic: string) => Promise<number[] | undefined>;

export function createNearness(options: {
  vectors: VectorStore;
  model?: TextEmbedder;
  signal?: AbortSignal;
}): Nearness {
  const { vectors, model, signal } = options;
  return async (texts, topic) => {
    if (!model || texts.length === 0) return undefined;
    const space = vectors.space({ id: `lessons-${model.id}`, dimensions: model.dimensions });
    await fillSpace(space, texts, (batch) => model.embed(batch, signal));
    const keys = texts.map(keyOf);
    const query = await model.embed([topic], signal);
    const [matches = []] = await space.nearest(query, { among: new Set(keys), limit: keys.length, minimum: 0 });
    const cosines = new Map(matches.map(({ key, score }) => [key, score]));
    return keys.map((key) => cosines.get(key) ?? 0);
  };
}
