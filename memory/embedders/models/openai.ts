import { z } from 'zod';
import { batchesOf } from '../../../config/batches.ts';
import type { ModelEndpoint } from '../../../config/models.ts';
import { Problem } from '../../../config/problem.ts';
import type { Scrub } from '../../../config/secrets/scrub.ts';
import { explainFailure, ProviderFailure } from '../../../models/failure.ts';
import { withRetries } from '../../../models/retry.ts';
import { bodyOf, post, rootOf } from '../../../models/transport.ts';
import { type EmbeddingModel, embedInPieces } from './pieces.ts';

/** A token is at least a byte, so this keeps within OpenAI's 8,192 tokens an input and 300,000 a request. */
const OPENAI_PIECE_BYTES = 8000;
const PIECES_PER_REQUEST = 32;
const OPENAI_MODEL = /text-embedding-(3|ada)/;
/** About 512 tokens of code. Many open models take no more, and some servers drop the rest without a word. */
const OTHER_PIECE_BYTES = 1500;
/** A server that finds this many characters too long has some other fault. */
const SHORTEST_PIECE = 64;
const TIMEOUT_MS = 120_000;

const Answer = z.object({
  data: z.array(z.object({ index: z.number(), embedding: z.array(z.number()).min(1) })),
});

interface Options {
  dimensions?: number;
  scrub: Scrub;
}

/** A model behind any OpenAI-compatible `/embeddings` endpoint. */
export function openServedModel(endpoint: ModelEndpoint, { dimensions, scrub }: Options): EmbeddingModel {
  const pieceBytes = OPENAI_MODEL.test(endpoint.name) ? OPENAI_PIECE_BYTES : OTHER_PIECE_BYTES;
  let firstLength: number | undefined;

  async function request(input: string[], signal: AbortSignal): Promise<Float32Array[]> {
    // Named and read below, because Node 20 collects a timeout that only `AbortSignal.any` refers to.
    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    try {
      const response = await post(endpoint, `${rootOf(endpoint)}/embeddings`, {
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ model: endpoint.name, encoding_format: 'float', input, dimensions }),
        signal: AbortSignal.any([signal, timeout]),
      });
      return vectorsIn(bodyOf(await response.text(), response), input.length);
    } catch (error) {
      signal.throwIfAborted();
      throw explainFailure(timeout.reason ?? error, endpoint, scrub, 'embeddings');
    }
  }

  /** What the server finds too long is sent again in halves: first the batch, then the one piece at fault. */
  async function embedBatch(batch: string[], signal: AbortSignal): Promise<Float32Array[]> {
    try {
      return await withRetries(() => request(batch, signal), signal);
    } catch (error) {
      if (!(error instanceof ProviderFailure && error.traits.tooLong)) throw error;
      if (batch.length > 1) {
        const half = Math.ceil(batch.length / 2);
        return [...(await embedBatch(batch.slice(0, half), signal)), ...(await embedBatch(batch.slice(half), signal))];
      }
      const [refused = ''] = batch;
      if (refused.length <= SHORTEST_PIECE) throw error;
      return embedInPieces(batch, { ...model, fits: (text) => text.length < refused.length }, signal);
    }
  }

  function requireSameLength({ length }: Float32Array): void {
    firstLength ??= length;
    if (length === firstLength) return;
    throw new Problem(
      'unavailable',
      `${endpoint.name} gave vectors of ${firstLength} dimensions and now gives ${length}. ` +
        'If the model was changed, start Burnish again.',
    );
  }

  const model: EmbeddingModel = {
    id: `openai:${endpoint.name}`,
    fits: (text) => Buffer.byteLength(text) <= pieceBytes,
    async embed(pieces, signal = new AbortController().signal) {
      const vectors: Float32Array[] = [];
      for (const batch of batchesOf(pieces, PIECES_PER_REQUEST)) {
        const answered = await embedBatch(batch, signal);
        answered.forEach(requireSameLength);
        vectors.push(...answered);
      }
      return vectors;
    },
  };
  return model;
}

function vectorsIn(body: unknown, count: number): Float32Array[] {
  const data = Answer.safeParse(body).data?.data.toSorted((a, b) => a.index - b.index);
  if (!data) throw new Error('it sent no list of vectors');
  if (data.length !== count) throw new Error(`it sent ${data.length} vectors for ${count} texts`);
  if (data.some(({ index }, position) => index !== position)) throw new Error('its vectors are numbered wrongly');
  return data.map(({ embedding }) => Float32Array.from(embedding));
}
