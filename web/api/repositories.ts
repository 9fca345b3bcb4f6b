import type { ServedRepository } from '../../store/shapes/repository.ts';
import { useJson } from './queries.ts';

/** The repositories that the server works on; none until it has answered. */
export function useRepositories(): ServedRepository[] {
  return useJson<{ items: ServedRepository[] }>('/v1/repositories').data?.items ?? [];
}
