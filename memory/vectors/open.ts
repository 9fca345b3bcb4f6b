import { hash } from 'node:crypto';
import type { Cache } from '../../store/cache.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { sqliteVectors } from './sqlite.ts';
import type { VectorStore } from './vector-store.ts';

export function qdrantIn(env: NodeJS.ProcessEnv): { url: string; apiKey?: string } | undefined {
  const url = env.QDRANT_URL?.trim();
  return url ? { url, apiKey: env.QDRANT_API_KEY?.trim() || undefined } : undefined;
}

/** Qdrant when the environment names one, else the embedded store. There is no falling back from one to the other. */
export async function openVectors(cache: Cache, repository: Repository, env: NodeJS.ProcessEnv): Promise<VectorStore> {
  const qdrant = qdrantIn(env);
  if (!qdrant) return sqliteVectors(cache, repository.id);
  // Several installations may share a server, and their repository ids would collide. A worker is of its coordinator's.
  const tenant = hash('sha1', `${repository.mirror?.home ?? cache.home}\0${repository.name}`);
  return (await import('./qdrant/qdrant.ts')).qdrantVectors({ ...qdrant, tenant, receipts: cache.receipts });
}
