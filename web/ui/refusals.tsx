import type { ReactNode } from 'react';
import type { FleetWorker } from '../../shapes/fleet.ts';
import { Badge } from './badge.tsx';
import { RepoBadge } from './repositories.tsx';
import { WithCommands } from './states.tsx';

export interface Refusal {
  repo: string;
  refusal: string;
  takesErrands: boolean;
  names: string[];
}

/** Workers that are set up alike refuse alike, so each reason comes once. */
export function refusalsOf(workers: FleetWorker[]): Refusal[] {
  const found: Refusal[] = [];
  for (const { name, repos } of workers.filter(({ state }) => state === 'working')) {
    for (const { repo, refusal, takesErrands } of repos) {
      const same = found.find((one) => one.repo === repo && one.refusal === refusal);
      if (same) same.names.push(name);
      else if (refusal) found.push({ repo, refusal, takesErrands, names: [name] });
    }
  }
  return found;
}

export function Refusals({ refusals }: { refusals: Refusal[] }): ReactNode {
  return refusals.map(({ repo, refusal, takesErrands, names }) => (
    <div key={`${repo} ${refusal}`}>
      <div className="row">
        <strong>{names.join(', ')}</strong> <RepoBadge repo={repo} />
        {takesErrands && <Badge>Only gradings, proofs and episodes</Badge>}
      </div>
      <p className="prose">
        <WithCommands text={refusal} />
      </p>
    </div>
  ));
}
