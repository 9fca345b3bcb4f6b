import { Problem } from '../../../config/problem.ts';

/** A model as it comes: it takes only so much text, and its vectors may have any length. */
export interface EmbeddingModel {
  id: string;
  fits(text: string): boolean;
  /** One vector for each piece. The pieces fit, and none is blank. */
  embed(pieces: string[], signal?: AbortSignal): Promise<Float32Array[]>;
}

/** Servers refuse an empty text. */
const BLANK = '(empty)';

/** One unit vector for each text. That of a long text is the mean of its pieces' vectors, weighted by their size. */
export async function embedInPieces(
  texts: string[],
  model: EmbeddingModel,
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  signal?.throwIfAborted();
  const cutTexts = texts.map((text) => cutToFit(text.trim() ? text.toWellFormed() : BLANK, model));
  const vectors = await model.embed(cutTexts.flat(), signal);

  return cutTexts.map((pieces) => {
    const sum = new Float32Array(vectors[0]?.length ?? 0);
    for (const piece of pieces) {
      const vector = unitOf(vectors.shift() as Float32Array, model);
      for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] as number) + (vector[i] as number) * piece.length;
    }
    return unitOf(sum, model);
  });
}

function cutToFit(text: string, model: EmbeddingModel): string[] {
  if (!text.trim()) return [];
  if (text.length <= 2 || model.fits(text)) return [text];
  const at = middleOf(text);
  return [...cutToFit(text.slice(0, at), model), ...cutToFit(text.slice(at), model)];
}

/** Between lines if that is near the middle, or else between words, or else between characters. */
function middleOf(text: string): number {
  const middle = Math.floor(text.length / 2);
  for (const separator of ['\n', ' ']) {
    const at = text.lastIndexOf(separator, middle);
    if (at > middle / 2) return at + 1;
  }
  return text.slice(0, middle).isWellFormed() ? middle : middle + 1;
}

function unitOf(vector: Float32Array, { id }: EmbeddingModel): Float32Array {
  const length = Math.hypot(...vector);
  if (length > 0 && Number.isFinite(length)) return vector.map((value) => value / length);
  throw new Problem('unavailable', `${id} gave a vector with no direction. Check that it is an embedding model.`);
}
