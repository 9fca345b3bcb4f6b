// Where a run stands in a fleet. These are shown only while it is under way, and say nothing without a fleet.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Run } from '../../../../shapes/run.ts';
import { takesJobs, useFleet } from '../../../api/fleet.ts';
import { useRepositories } from '../../../api/repositories.ts';
import { LIST_EVERY_MS } from '../../../api/waiting.ts';
import { useAddress } from '../../../state/address.ts';
import { Refusals, refusalsOf } from '../../../ui/refusals.tsx';
import { Notice, WithCommands } from '../../../ui/states.tsx';

function useFleetOf(run: Run) {
  // A trial's repository is a copy, which the server does not know by name.
  const repo = useRepositories().find(({ path }) => path === run.repo)?.path;
  const { items = [], queue = [] } = useFleet(repo, LIST_EVERY_MS).data ?? {};
  return { items, queue, holder: items.find(({ jobs }) => jobs.some(({ runId }) => runId === run.id)) };
}

export function Holder({ run }: { run: Run }): ReactNode {
  const address = useAddress();
  const { holder } = useFleetOf(run);
  if (!holder) return null;
  return (
    <span>
      On worker <Link href={address('/health/fleet')}>{holder.name}</Link>
      {holder.state === 'silent' && ', which has gone silent'}
    </span>
  );
}

export function NoWorkerNotice({ run }: { run: Run }): ReactNode {
  const address = useAddress();
  const { items, queue, holder } = useFleetOf(run);
  const isWaiting = !holder && queue.some(({ kind, waiting }) => kind === 'run' && waiting > 0);
  if (!isWaiting || items.some((worker) => takesJobs(worker, { kind: 'run' }))) return null;

  const refusals = refusalsOf(items);
  return (
    <Notice tone="warn">
      <div className="stack">
        <p>
          This run waits, because no <Link href={address('/health/fleet')}>worker</Link> takes its repository's runs.{' '}
          {refusals.length === 0 && <WithCommands text="Start one with `burnish worker --server URL`." />}
        </p>
        <Refusals refusals={refusals} />
      </div>
    </Notice>
  );
}
