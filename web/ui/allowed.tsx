import type { ReactNode } from 'react';
import type { TokenScope } from '../../shapes/token.ts';
import { useMay } from '../api/caller.ts';

/** Hides what the user's token could not do. */
export function Allowed({ scope, children }: { scope: TokenScope; children: ReactNode }): ReactNode {
  return useMay(scope) && children;
}
