import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { FleetWorker, JobKind, QueueDepth } from '../../../shapes/fleet.ts';
import type { Fleet } from '../../../shapes/health/fleet.ts';
import { path } from '../../api/client.ts';
import { takesJobs, totalsOf, useFleet } from '../../api/fleet.ts';
import { LIST_EVERY_MS } from '../../api/waiting.ts';
import { useAddress, useRepo } from '../../state/address.ts';
import { type Label, LabelBadge } from '../../ui/badge.tsx';
import { Figure, Figures } from '../../ui/figures.tsx';
import { count, plural } from '../../ui/format.ts';
import { Section } from '../../ui/page.tsx';
import { Refusals, refusalsOf } from '../../ui/refusals.tsx';
import { RepoBadge } from '../../ui/repositories.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { type Column, Noted, Table } from '../../ui/table.tsx';
import { Time } from '../../ui/time.tsx';

const LINKED_RUNS = 8;

const KINDS: Record<JobKind, string> = {
  run: 'Runs',
  grading: 'Gradings',
  proof: 'Task proofs',
  episode: 'Episodes',
  advice: 'Proposals',
};

const WORKER_COLUMNS: Column<FleetWorker>[] = [
  { heading: 'Worker', cell: ({ name, token }) => <Noted note={`token ${token}`}>{name}</Noted> },
  { heading: 'State', cell: (worker) => <State worker={worker} /> },
  { heading: 'Jobs', isFigure: true, cell: ({ jobs, concurrency }) => `${jobs.length} of ${concurrency}` },
  { heading: 'Work', isWide: true, cell: (worker) => <Work worker={worker} /> },
];

const QUEUE_COLUMNS: Column<QueueDepth>[] = [
  {
    heading: 'Kind',
    isWide: true,
    cell: ({ kind, repo }) => (
      <span className="row">
        {KINDS[kind]} <RepoBadge repo={repo} />
      </span>
    ),
  },
  { heading: 'Waiting', isFigure: true, cell: ({ waiting }) => count(waiting) },
  { heading: 'With workers', isFigure: true, cell: ({ held }) => count(held) },
];

export function FleetView(): ReactNode {
  return <Loaded query={useFleet(useRepo(), LIST_EVERY_MS)}>{(fleet) => <Standing fleet={fleet} />}</Loaded>;
}

function Standing({ fleet }: { fleet: Fleet }): ReactNode {
  const { items, queue } = fleet;
  const { workers, slots, held, waiting, isStuck } = totalsOf(fleet);
  const refusals = refusalsOf(items);
  return (
    <>
      {isStuck && <Notice tone="warn">Some jobs cannot start, because no worker takes them.</Notice>}
      <Figures>
        <Figure label="Workers that take jobs" value={count(workers)}>
          of {count(items.length)}
        </Figure>
        <Figure label="Jobs with workers" value={count(held)}>
          room for {count(slots)}
        </Figure>
        <Figure label="Jobs waiting" value={count(waiting)} />
      </Figures>
      <Section title="Workers">
        {items.length > 0 ? (
          <Table label="Workers" columns={WORKER_COLUMNS} rows={items} keyOf={({ id }) => id} stacks />
        ) : (
          <Empty title="No worker has joined">
            Start one with <code>burnish worker --server URL</code>, or try <code>burnish fleet</code>.
          </Empty>
        )}
      </Section>
      {refusals.length > 0 && (
        <Section title="Refusals" about="A worker looks again each minute at what it lacks.">
          <div className="stack">
            <Refusals refusals={refusals} />
          </div>
        </Section>
      )}
      {queue.length > 0 && (
        <Section title="Queue" about="People's requests go before evals and training.">
          <Table label="Queue" columns={QUEUE_COLUMNS} rows={queue} keyOf={({ repo, kind }) => `${kind} ${repo}`} />
        </Section>
      )}
    </>
  );
}

function labelOf(worker: FleetWorker): Label {
  if (worker.state === 'silent') return { label: 'Silent', tone: 'bad' };
  if (worker.state === 'draining') return { label: 'Draining', tone: 'warn' };
  if (worker.jobs.length > 0) return { label: 'Working', tone: 'accent' };
  return takesJobs(worker) ? { label: 'Idle', tone: 'neutral' } : { label: 'Refusing', tone: 'warn' };
}

function State({ worker }: { worker: FleetWorker }): ReactNode {
  const [what, at] = worker.state === 'silent' ? ['last seen', worker.seenAt] : ['joined', worker.joinedAt];
  const note = (
    <>
      {what} <Time at={at} />
    </>
  );
  return (
    <Noted note={note}>
      <LabelBadge {...labelOf(worker)} />
    </Noted>
  );
}

function Work({ worker: { jobs } }: { worker: FleetWorker }): ReactNode {
  const address = useAddress();
  const runIds = jobs.flatMap(({ runId }) => runId ?? []).slice(0, LINKED_RUNS);
  const others = jobs.length - runIds.length;
  return (
    <div className="row">
      {runIds.map((id) => (
        <Link key={id} href={address(path`/requests/${id}`)}>
          {id}
        </Link>
      ))}
      {others > 0 && <span className="muted">{plural(others, runIds.length > 0 ? 'other job' : 'job')}</span>}
    </div>
  );
}
