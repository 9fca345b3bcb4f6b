import type { Ties } from '../../../store/schema.ts';
import type { CheckoutRow } from '../../../store/tables/repositories/repositories.ts';

export interface Known extends CheckoutRow {
  stands: boolean;
}

export interface Newcomer {
  path: string;
  ties: Ties;
  /** The known checkouts whose latest work it has. */
  continues: Set<Known>;
}

/**
 * The known checkouts that are of the newcomer's repository, the surest first. A shared root commit proves nothing,
 * since forks and projects made from one template have that.
 */
export function kinOf(newcomer: Newcomer, known: Known[]): Known[] {
  const tied = newcomer.ties.sources.flatMap((source) => known.filter(({ ties }) => ties?.sources.includes(source)));
  const lineal = known.filter(({ ties }) => ties && (descends(newcomer.ties, ties) || descends(ties, newcomer.ties)));
  const followed = known.filter((checkout) => follows(newcomer, checkout));
  const isHere = ({ path }: Known) => path === newcomer.path;
  return [...new Set([...tied, ...lineal, ...followed.filter(isHere), ...followed])];
}

function descends({ ancestors }: Ties, { sources: [own] }: Ties): boolean {
  return own !== undefined && ancestors.includes(own);
}

/** With no source in common, it must have the other's latest work, and a reason to have it. */
function follows({ path, ties, continues }: Newcomer, other: Known): boolean {
  if (other.retired) return false;
  if (ties.home && other.ties?.home && ties.home !== other.ties.home) return false;
  if (other.tip === null) return path === other.path;
  if (!continues.has(other)) return false;
  const isDerived = ties.hasRemote || ties.isLinkedWorktree;
  return !other.stands || path === other.path || (isDerived && !other.ties?.hasRemote);
}
