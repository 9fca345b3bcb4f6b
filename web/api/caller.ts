import { useQuery } from '@tanstack/react-query';
import type { Caller, TokenScope } from '../../shapes/token.ts';
import { getJson, token } from './client.ts';

/** Whose token this browser has, with every scope that its own include. A token's scopes never change. */
export function useCaller(): Caller | undefined {
  const route = '/v1/caller';
  const queryKey = [route, token.use()];
  return useQuery({ queryKey, queryFn: () => getJson<Caller>(route), staleTime: Number.POSITIVE_INFINITY }).data;
}

/** Until the server has said, all is offered. It refuses what it must, with the remedy. */
export function useMay(scope: TokenScope): boolean {
  return useCaller()?.scopes.includes(scope) ?? true;
}

/** Whether the user may send a message to the run, and cancel it. */
export function useMaySteer({ createdBy }: { createdBy: string | null }): boolean {
  const [isAdmin, maySubmit, caller] = [useMay('admin'), useMay('submit'), useCaller()];
  return isAdmin || (maySubmit && caller?.name === createdBy);
}
