import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Ticket, TicketStatus, TriageReport } from '../../../../shapes/health/ticket.ts';
import { path, post } from '../../../api/client.ts';
import { EVERY_MS, useAction, useListing } from '../../../api/queries.ts';
import { useRepositories } from '../../../api/repositories.ts';
import { useAddress, useChoice, useRepo } from '../../../state/address.ts';
import { type Label, LabelBadge, optionsOf } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/button.tsx';
import { Select } from '../../../ui/form.tsx';
import { count } from '../../../ui/format.ts';
import { Section } from '../../../ui/page.tsx';
import { RepoBadge } from '../../../ui/repositories.tsx';
import { Empty, Failure, Notice, WithCommands } from '../../../ui/states.tsx';
import { type Column, ListedTable, Noted } from '../../../ui/table.tsx';
import { Time } from '../../../ui/time.tsx';
import styles from './failures.module.css';

export const TICKET_STATUSES: Record<TicketStatus, Label> = {
  open: { label: 'Open', tone: 'warn' },
  closed: { label: 'Closed', tone: 'good' },
  dismissed: { label: 'Dismissed', tone: 'neutral' },
};

const STATUS_OPTIONS = [...optionsOf(TICKET_STATUSES), { value: 'any', label: 'Any status' }];

const COLUMNS: Column<Ticket>[] = [
  { heading: 'Ticket', isWide: true, cell: (ticket) => <Title ticket={ticket} /> },
  { heading: 'Status', cell: ({ status }) => <LabelBadge {...TICKET_STATUSES[status]} /> },
  { heading: 'Why', cell: ({ reasons }) => reasons.join(', ') },
  { heading: 'Failures', isFigure: true, cell: (ticket) => count(ticket.count) },
  { heading: 'Runs', isFigure: true, cell: ({ runs }) => count(runs) },
  { heading: 'Opened', isFigure: true, cell: ({ openedAt }) => <Time at={openedAt} /> },
];

export function Tickets(): ReactNode {
  const [status = 'open', setStatus] = useChoice('status', STATUS_OPTIONS);
  const query = { repo: useRepo(), status: status === 'any' ? undefined : status, limit: 25 };
  const tickets = useListing<Ticket>('/v1/tickets', { query, everyMs: EVERY_MS });
  const triage = useTriage();
  const actions = (
    <>
      <Select label="Status" value={status} options={STATUS_OPTIONS} onChange={setStatus} />
      <Button needs="admin" isBusy={triage.isPending} onClick={() => triage.mutate()}>
        {triage.isPending ? 'Running triage…' : 'Run triage'}
      </Button>
    </>
  );
  const empty = (
    <Empty title={query.status ? `No ${status} tickets` : 'No tickets'}>
      The night runs triage once a week. Run it now from here, or with <code>burnish triage</code>. It may ask a model
      to diagnose what it finds.
    </Empty>
  );
  return (
    <Section title="Tickets" about="Failures that keep happening, as the last triage left them." actions={actions}>
      <Failure error={triage.error} />
      {triage.data && <TriageResult reports={triage.data} />}
      <ListedTable label="Tickets" columns={COLUMNS} listing={tickets} empty={empty} />
    </Section>
  );
}

/** A triage is of one repository, so each that is shown gets its own. */
function useTriage() {
  const chosen = useRepo();
  const served = useRepositories().map((repository) => repository.path);
  return useAction(async () => {
    const reports: TriageReport[] = [];
    for (const repo of chosen || served.length < 2 ? [chosen] : served)
      reports.push(await post('/v1/triage', { repo }));
    return reports;
  });
}

function TriageResult({ reports }: { reports: TriageReport[] }): ReactNode {
  const changes = (['opened', 'reopened', 'closed'] as const).flatMap((change) => {
    const ids = reports.flatMap((report) => report[change]);
    return ids.length > 0 ? `${count(ids.length)} ${change}` : [];
  });
  const warnings = [...new Set(reports.flatMap((report) => report.warnings))];
  return (
    <Notice tone={warnings.length > 0 ? 'warn' : 'neutral'}>
      <div className="prose" role="status">
        <p>Triage is done: {changes.join(', ') || 'no ticket was opened or closed'}.</p>
        <WithCommands text={warnings.join('\n')} />
      </div>
    </Notice>
  );
}

function Title({ ticket: { id, title, repo, diagnosis } }: { ticket: Ticket }): ReactNode {
  const address = useAddress();
  return (
    <Noted note={diagnosis && <span className={styles.words}>{diagnosis.cause}</span>}>
      <Link href={address(path`/health/tickets/${id}`)}>{title}</Link> <RepoBadge repo={repo} />
    </Noted>
  );
}
