import type { ReactNode } from 'react';
import type { FleetWorker } from '../../shapes/fleet.ts';
import { RepoBadge } from './repositories.tsx';
import { WithCommands } from './states.tsx';

export interface Refusal {
  repo: string;
  refusal: string;
  names: string[];
}

/** Workers that are set up alike refuse alike, so each reason comes once. */
export function refusalsOf(workers: FleetWorker[]): Refusal[] {
  const found: Refusal[] = [];
  for (const { name, repos } of workers.filter(({ state }) => state === 'working')) {
    for (const { repo, refusal } of repos) {
      const same = found.find((one) => one.repo === repo && one.refusal === refusal);
      if (same) same.names.push(name);
      else if (refusal) found.push({ repo, refusal, names: [name] });
    }
  }
  return found;
}

export function Refusals({ refusals }: { refusals: Refusal[] }): ReactNode {
  return refusals.map(({ repo, refusal, names }) => (
    <div key={`${repo} ${refusal}`}>
      <div className="row">
        <strong>{names.join(', ')}</strong> <RepoBadge repo={repo} />
      </div>
      <p className="prose">
        <WithCommands text={refusal} />
      </p>
    </div>
  ));
}
