import type { QdrantClient, Schemas } from '@qdrant/js-client-rest';
import { z } from 'zod';
import { Problem } from '../../../config/problem.ts';
import type { Match } from '../vector-store.ts';
import type { Connection } from './connection.ts';
import { pointId } from './names.ts';

export type Collection = ReturnType<typeof openCollection>;

/** A part of one tenant's points. */
export interface Selection {
  keys?: string[];
  position?: number;
}

export interface Search {
  selection: Selection;
  limit: number;
  /** Only higher scores count. */
  above: number;
}

type Payload = { space: string; key: string; position: number } & ({ count: number } | { epoch: string });

/** Strict mode refuses a filter on any other field. */
const INDEXES = {
  tenant: { type: 'keyword', is_tenant: true },
  key: { type: 'keyword' },
  position: { type: 'integer', lookup: true, range: false },
} as const;

const Update = z.object({ status: z.string() });
const Info = z.object({ payload_schema: z.record(z.string(), z.unknown()) });
const Found = z.object({ score: z.number(), payload: z.object({ key: z.string(), position: z.number() }) });

/** One tenant's share of a collection. Each method is one kind of request, and none sees another tenant's points. */
export function openCollection(connection: Connection, { name, tenant }: { name: string; tenant: string }) {
  const { ask, address } = connection;

  function filterFor({ keys, position }: Selection): Schemas['Filter'] {
    const must: Schemas['Condition'][] = [{ key: 'tenant', match: { value: tenant } }];
    if (keys) must.push({ key: 'key', match: { any: keys } });
    if (position !== undefined) must.push({ key: 'position', match: { value: position } });
    return { must };
  }

  async function write(request: (client: QdrantClient) => Promise<unknown>): Promise<void> {
    const { status } = await ask(Update, request);
    if (status === 'completed') return;
    throw new Problem(
      'unavailable',
      `Qdrant at ${address} did not complete a write (${status}). Check its load and its log, then try again.`,
    );
  }

  async function exists(): Promise<boolean> {
    return (await ask(z.object({ exists: z.boolean() }), (client) => client.collectionExists(name))).exists;
  }

  return {
    place: `${name}/${tenant}`,

    async createIfMissing(dimensions: number): Promise<void> {
      if (await exists()) return;
      try {
        // Between unit vectors Dot is the cosine, and unlike Cosine it stores them unchanged. Exact search uses no graph.
        // One shard applies a request as a whole, and in its turn.
        const vectors = { size: dimensions, distance: 'Dot' } as const;
        await ask(z.boolean(), (client) =>
          client.createCollection(name, { vectors, hnsw_config: { m: 0 }, shard_number: 1 }),
        );
      } catch (error) {
        const hasLostRace = await exists();
        if (!hasLostRace) throw error;
      }
    },

    /** Whoever created the collection may not have got that far, or may have died. */
    async addMissingIndexes(): Promise<void> {
      const { payload_schema: indexed } = await ask(Info, (client) => client.getCollection(name));
      for (const [field_name, field_schema] of Object.entries(INDEXES)) {
        if (field_name in indexed) continue;
        await write((client) => client.createPayloadIndex(name, { wait: true, field_name, field_schema }));
      }
    },

    upsert(points: { vector: Float32Array; payload: Payload }[]): Promise<void> {
      const owned = points.map(({ vector, payload }) => ({
        id: pointId(tenant, payload.key, payload.position),
        vector: [...vector],
        payload: { ...payload, tenant },
      }));
      return write((client) => client.upsert(name, { wait: true, points: owned }));
    },

    delete: (selection: Selection) =>
      write((client) => client.delete(name, { wait: true, filter: filterFor(selection) })),

    async count(): Promise<number> {
      const request = { filter: filterFor({}), exact: true };
      return (await ask(z.object({ count: z.number() }), (client) => client.count(name, request))).count;
    },

    async *scroll<T>(
      point: z.ZodType<T>,
      selection: Selection,
      page: { limit: number; with_payload: string[]; with_vector?: boolean },
    ): AsyncGenerator<T> {
      const Page = z.object({ points: z.array(point), next_page_offset: z.string().nullish() });
      const filter = filterFor(selection);
      let offset: string | undefined;
      do {
        const answer = await ask(Page, (client) => client.scroll(name, { ...page, filter, offset }));
        yield* answer.points;
        offset = answer.next_page_offset ?? undefined;
      } while (offset);
    },

    async search(queries: Float32Array[], { selection, limit, above }: Search): Promise<Match[][]> {
      const searches = queries.map((query) => ({
        query: [...query],
        filter: filterFor(selection),
        params: { exact: true },
        limit,
        score_threshold: above,
        with_payload: ['key', 'position'],
      }));
      const Answers = z.array(z.object({ points: z.array(Found) })).length(queries.length);
      const answers = await ask(Answers, (client) => client.queryBatch(name, { searches }));
      return answers.map(({ points }) => points.map(({ payload, score }) => ({ ...payload, score })));
    },
  };
}
