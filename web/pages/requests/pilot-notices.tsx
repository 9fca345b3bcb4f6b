import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../../api/client.ts';
import { usePilots } from '../../api/pilots.ts';
import { useAddress } from '../../state/address.ts';
import { firstLine } from '../../ui/format.ts';
import { Notice } from '../../ui/states.tsx';

export function PilotNotices(): ReactNode {
  const address = useAddress();
  return usePilots().map(({ migration, runId }) => (
    <Notice key={migration.id} tone="warn">
      A migration waits for you to approve its pilot:{' '}
      <Link href={address(path`/requests/${runId}/attempts`)}>{firstLine(migration.recipe)}</Link>
    </Notice>
  ));
}
