import { CircleStop, ThumbsDown, ThumbsUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Delivery } from '../../../../shapes/delivery.ts';
import type { Run } from '../../../../shapes/run.ts';
import { useMaySteer } from '../../../api/caller.ts';
import { path, post } from '../../../api/client.ts';
import { isUnderWay } from '../../../api/events.ts';
import { useAction } from '../../../api/queries.ts';
import { usePilots } from '../../../api/waiting.ts';
import { Button } from '../../../ui/button.tsx';
import { plural } from '../../../ui/format.ts';
import { Failure, Notice, WithCommands } from '../../../ui/states.tsx';
import { useRunAction } from '../live/records.ts';
import { keepFocus } from './focus.ts';

const VERDICTS = [
  { accepted: true, label: 'Accept', Icon: ThumbsUp },
  { accepted: false, label: 'Reject', Icon: ThumbsDown },
];

/** A verdict on what the run has delivered, and the end of a run that has not ended. */
export function Decisions({ run, onVerdict }: { run: Run; onVerdict(accepted: boolean): void }): ReactNode {
  const verdict = useRunAction((accepted: boolean) => post(path`/v1/requests/${run.id}/verdict`, { accepted }));
  const cancel = useRunAction(() => post(path`/v1/requests/${run.id}/cancel`));
  const mayCancel = useMaySteer(run) && (isUnderWay(run.status) || run.status === 'needs_human');

  function decide(accepted: boolean): void {
    // To send the same verdict again would wipe its reason.
    if (run.outcome.verdict === accepted) onVerdict(accepted);
    else verdict.mutate(accepted, { onSuccess: () => onVerdict(accepted) });
  }

  return (
    <>
      {run.commit &&
        VERDICTS.map(({ accepted, label, Icon }) => (
          <Button
            key={label}
            needs="admin"
            title="Your verdict on the change. It merges and deletes nothing."
            aria-pressed={run.outcome.verdict === accepted}
            isBusy={verdict.isPending}
            onClick={() => decide(accepted)}
          >
            <Icon />
            {label}
          </Button>
        ))}
      {mayCancel && (
        <Button
          ref={keepFocus}
          aria-label="Cancel the run"
          title="The work is kept, and a message continues the run."
          isBusy={cancel.isPending}
          onClick={() => cancel.mutate()}
        >
          <CircleStop />
          Cancel
        </Button>
      )}
      <Failure error={verdict.error ?? cancel.error} />
    </>
  );
}

export function PilotApproval({ run }: { run: Run }): ReactNode {
  const migration = usePilots().find(({ runId }) => runId === run.id)?.migration;
  const approve = useAction((id: string) => post(path`/v1/migrations/${id}/approve`, { commit: run.commit }));
  if (!migration || run.status !== 'succeeded') return null;

  const rest = migration.batches.filter(({ status }) => status === 'pending').length;
  return (
    <>
      <Notice tone="warn">
        <div className="row">
          <Button
            ref={keepFocus}
            look="primary"
            needs="admin"
            isBusy={approve.isPending}
            onClick={() => approve.mutate(migration.id)}
          >
            Approve the pilot
          </Button>
          It becomes the example for {plural(rest, 'more batch', 'more batches')}. To correct it first, send a
          follow-up.
        </div>
      </Notice>
      <Failure error={approve.error} />
    </>
  );
}

const asTime = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

/** What should have gone out, and has not. */
export function Deliveries({ run }: { run: Run }): ReactNode {
  const retry = useRunAction(() => post(path`/v1/requests/${run.id}/deliver`));
  const unsent = run.deliveries.filter(({ status }) => status === 'failed' || status === 'pending');
  if (unsent.length === 0) return null;
  return (
    <Notice tone={unsent.some(({ status }) => status === 'failed') ? 'bad' : 'neutral'}>
      <div className="stack">
        {unsent.map((delivery) => (
          <p key={delivery.id} className="prose">
            <strong>{stateOf(delivery)}</strong> <WithCommands text={delivery.detail ?? ''} />
          </p>
        ))}
        <div>
          <Button ref={keepFocus} needs="admin" isBusy={retry.isPending} onClick={() => retry.mutate()}>
            Try again now
          </Button>
        </div>
        <Failure error={retry.error} />
      </div>
    </Notice>
  );
}

function stateOf({ kind, status, tries, nextTryAt }: Delivery): string {
  const name = `The ${kind.replace('_', ' ')}`;
  if (status === 'failed') return `${name} failed.`;
  if (tries === 0 || !nextTryAt) return `${name} is on its way.`;
  return `${name} will be tried again on ${asTime.format(new Date(nextTryAt))}.`;
}
