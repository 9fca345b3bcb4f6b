import { z } from 'zod';
import { countDataset, streamDataset } from '../../app/learning/datasets.ts';
import { excludePair, getPair, listPairs, restorePair } from '../../app/learning/pairs.ts';
import { route } from '../route.ts';

const JSON_LINES = 'application/x-ndjson';

export const datasetRoutes = [
  route('GET /v1/exports/{format}', streamDataset, {
    scope: 'read',
    summary: 'Stream a dataset, oldest run first',
    returns: {
      description: 'A row a line. If the export fails half way, the connection is broken off',
      content: { [JSON_LINES]: { schema: z.string() }, 'text/csv': { schema: z.string() } },
    },
    send: async (c, { format, isCsv, chunks }) =>
      c.body(await streamOf(chunks, c.req.raw.signal), 200, {
        'Content-Type': `${isCsv ? 'text/csv' : JSON_LINES}; charset=utf-8`,
        'Content-Disposition': `attachment; filename="${format}.${isCsv ? 'csv' : 'jsonl'}"`,
      }),
  }),
  route('GET /v1/datasets/counts/{format}', countDataset, {
    scope: 'read',
    summary: "Count a dataset's rows, and its drops by reason",
    returns: 'The counts, as on its card',
  }),
  route('GET /v1/datasets/pairs', listPairs, {
    scope: 'read',
    summary: 'List preference pairs with their patches, newest run first',
    returns: 'One page',
  }),
  route('GET /v1/datasets/pairs/{id}', getPair, {
    scope: 'read',
    summary: 'Get a preference pair',
    returns: 'The pair',
  }),
  route('POST /v1/datasets/pairs/{id}/exclude', excludePair, {
    summary: 'Keep a pair, and the labelled rows of its attempts, out of the datasets',
    body: 'Why',
    returns: 'The pair',
    problems: ['too-large', 'too-many'],
  }),
  route('POST /v1/datasets/pairs/{id}/restore', restorePair, {
    summary: "Take back a pair's exclusion",
    returns: 'The pair',
    problems: ['too-many'],
  }),
];

/** Reads no faster than the client does. The first chunk is awaited, so that an early failure is a problem response. */
async function streamOf(chunks: AsyncGenerator<string>, hungUp: AbortSignal): Promise<ReadableStream<Uint8Array>> {
  const next = () =>
    chunks.next().catch((error: unknown) => {
      if (hungUp.aborted) return { done: true as const, value: undefined };
      throw error;
    });
  let first: IteratorResult<string> | undefined = await next();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = first ?? (await next());
      first = undefined;
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
}
