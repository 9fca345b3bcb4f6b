import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../../../api/client.ts';
import { useAddress } from '../../../state/address.ts';
import { Notice } from '../../../ui/states.tsx';

export function TrialNotice({ evalId }: { evalId: string }): ReactNode {
  const address = useAddress();
  return (
    <Notice>
      This run is a trial of <Link href={address(path`/health/evals/${evalId}`)}>eval {evalId}</Link>, which says
      whether it passed the hidden tests. It takes no messages, and leaves no branch in your repository.
    </Notice>
  );
}
