import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Incidence, Ticket } from '../../../../shapes/health/ticket.ts';
import type { Run } from '../../../../shapes/run.ts';
import { useMay } from '../../../api/caller.ts';
import { path, post } from '../../../api/client.ts';
import { EVERY_MS, useAction, useJson } from '../../../api/queries.ts';
import { useAddress } from '../../../state/address.ts';
import { useDraft } from '../../../state/draft.ts';
import { LabelBadge, StatusBadge } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/button.tsx';
import { Figure, Figures } from '../../../ui/figures.tsx';
import { Field, Form } from '../../../ui/form.tsx';
import { count, percent, plural } from '../../../ui/format.ts';
import { Card, Section } from '../../../ui/page.tsx';
import { RepoBadge } from '../../../ui/repositories.tsx';
import { Failure, Loaded } from '../../../ui/states.tsx';
import { Time } from '../../../ui/time.tsx';
import { SpanLinks } from './anomalies.tsx';
import { TICKET_STATUSES } from './tickets.tsx';

export function TicketView({ id }: { id: string }): ReactNode {
  const query = useJson<Ticket>(path`/v1/tickets/${id}`, { everyMs: EVERY_MS });
  return (
    <Loaded query={query}>
      {(ticket) => (
        <>
          <Standing ticket={ticket} />
          <Diagnosis diagnosis={ticket.diagnosis} />
          <Remedies ticket={ticket} />
          <Section
            title="Evidence"
            about={ticket.spans.length < ticket.count && `The newest ${ticket.spans.length} of ${count(ticket.count)}.`}
          >
            <SpanLinks spans={ticket.spans} cited={ticket.diagnosis?.spans} />
          </Section>
        </>
      )}
    </Loaded>
  );
}

function Standing({ ticket }: { ticket: Ticket }): ReactNode {
  const { id, title, status, repo, reasons, reopened, openedAt, closedAt } = ticket;
  const isOpen = status === 'open';
  const change = useAction(() => post(path`/v1/tickets/${id}/${isOpen ? 'dismiss' : 'reopen'}`));
  const about = (
    <>
      <LabelBadge {...TICKET_STATUSES[status]} /> <RepoBadge repo={repo} /> Opened <Time at={openedAt} /> as{' '}
      {reasons.join(' and ')}
      {reopened > 0 && `, and came back ${plural(reopened, 'time')}`}
      {closedAt && (
        <>
          ; {status} <Time at={closedAt} />
        </>
      )}
    </>
  );
  const action = (
    <Button needs="admin" isBusy={change.isPending} onClick={() => change.mutate()}>
      {isOpen ? 'Dismiss' : 'Reopen'}
    </Button>
  );
  return (
    <Section title={title} about={about} actions={action}>
      <Failure error={change.error} />
      <Figures>
        <Figure label="Failures" value={count(ticket.count)}>
          in {plural(ticket.runs, 'run')}
        </Figure>
        <Rate label="At its height" incidence={ticket.before} />
        <Rate label="Since then" incidence={ticket.since} />
      </Figures>
    </Section>
  );
}

function Rate({ label, incidence: { affected, runs } }: { label: string; incidence: Incidence }): ReactNode {
  return (
    <Figure label={label} value={percent(runs > 0 ? affected / runs : null)}>
      {runs > 0 ? `${count(affected)} of ${plural(runs, 'run')}` : 'No run counts yet'}
    </Figure>
  );
}

function Diagnosis({ diagnosis }: Pick<Ticket, 'diagnosis'>): ReactNode {
  if (!diagnosis) return null;
  return (
    <Section title="Diagnosis" about={`By ${diagnosis.model}, from the spans that it cites. It may be wrong.`}>
      <Card>
        <div className="stack prose">
          <p>
            <strong>Cause.</strong> {diagnosis.cause}
          </p>
          <p>
            <strong>Remedy.</strong> {diagnosis.remedy}
          </p>
        </div>
      </Card>
    </Section>
  );
}

// What can be made of a ticket: a request to remove its cause, and an eval task to tell whether that worked.

function Remedies({ ticket }: { ticket: Ticket }): ReactNode {
  const { id, status, requestId, evalTasks } = ticket;
  const address = useAddress();
  const [, navigate] = useLocation();
  const [note, setNote] = useDraft(`ticket.${id}`);
  const run = useJson<Run>(path`/v1/requests/${requestId ?? ''}`, { enabled: !!requestId, everyMs: EVERY_MS }).data;
  const request = useAction(() => post<Run>(path`/v1/tickets/${id}/request`, { note }));
  const task = useAction(() => post(path`/v1/tickets/${id}/eval`));
  const mayRequest = useMay('admin') && status === 'open' && (!requestId || run?.result === 'cancelled');

  function follow(made: Run): void {
    setNote('');
    navigate(address(path`/requests/${made.id}`));
  }

  return (
    <Section title="What to do">
      {run && (
        <p>
          <Link href={address(path`/requests/${run.id}`)}>Run {run.id}</Link> was asked to remove the cause.{' '}
          <StatusBadge status={run.status} />
        </p>
      )}
      <Form onSubmit={() => mayRequest && request.mutate(undefined, { onSuccess: follow })}>
        {mayRequest && (
          <Field label="A note for the Coder, if you have one">
            <textarea rows={2} value={note} onChange={(event) => setNote(event.target.value)} />
          </Field>
        )}
        <div className="row">
          {mayRequest && (
            <Button type="submit" look="primary" isBusy={request.isPending}>
              Request a fix
            </Button>
          )}
          <Button needs="admin" isBusy={task.isPending} onClick={() => task.mutate()}>
            Make an eval task
          </Button>
          <span className="muted" role="status">
            {evalTasks.map((made) => `Task ${made.id} is in the suite ${made.suite}.`).join(' ')}
          </span>
        </div>
      </Form>
      <Failure error={request.error} />
      <Failure error={task.error} />
    </Section>
  );
}
