/** A model that turns text into vectors. */
export interface TextEmbedder {
  /** Names the stored vectors, together with `dimensions`. */
  id: string;
  dimensions: number;
  /** One vector of unit length for each text, whatever its length. */
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
}
