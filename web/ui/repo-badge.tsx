import type { ReactNode } from 'react';
import { useRepositories } from '../api/repositories.ts';
import { useRepo } from '../state/address.ts';
import { Badge } from './badge.tsx';

/** Names a record's repository, where those of several are shown together. */
export function RepoBadge({ repo }: { repo: string }): ReactNode {
  const repositories = useRepositories();
  if (useRepo() || repositories.length < 2) return null;
  return <Badge>{repositories.find(({ path }) => path === repo)?.name}</Badge>;
}
