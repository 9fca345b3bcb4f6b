import type { ReactNode } from 'react';
import { useRepositoryName } from '../api/repositories.ts';
import { Badge } from './badge.tsx';

/** Shows only while several repositories are in view. */
export function RepoBadge({ repo }: { repo: string }): ReactNode {
  const name = useRepositoryName()(repo);
  return name && <Badge>{name}</Badge>;
}
