import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { Experiment } from '../../../../shapes/evals/experiment.ts';
import { path, post } from '../../../api/client.ts';
import { EVERY_MS, useAction, useJson, useListing } from '../../../api/queries.ts';
import { useRepositories } from '../../../api/repositories.ts';
import { useAddress, useRepo } from '../../../state/address.ts';
import { Allowed } from '../../../ui/allowed.tsx';
import { Badge } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/button.tsx';
import { Field, Form, Select } from '../../../ui/form.tsx';
import { count } from '../../../ui/format.ts';
import { Section } from '../../../ui/page.tsx';
import { RepoBadge } from '../../../ui/repositories.tsx';
import { Empty, Failure, Listed, Loaded } from '../../../ui/states.tsx';
import { type Column, Noted, Table } from '../../../ui/table.tsx';
import { Time } from '../../../ui/time.tsx';
import { UNITS } from '../parts/difference.ts';
import { GapFigure } from '../parts/evidence.tsx';
import styles from './experiment.module.css';
import { conclusionOf, countedIn, ExperimentReport, gapOf, titleOf } from './experiment.tsx';

const COLUMNS: Column<Experiment>[] = [
  { heading: 'Experiment', isWide: true, cell: (experiment) => <Title experiment={experiment} /> },
  {
    heading: 'Verdict',
    cell: (one) => <Badge tone={one.evidence.winner ? 'accent' : 'neutral'}>{conclusionOf(one)}</Badge>,
  },
  {
    heading: "Challenger's gain in success",
    isFigure: true,
    cell: ({ evidence }) => <GapFigure gap={gapOf(evidence.success)} unit={UNITS.share} />,
  },
  { heading: 'Runs', isFigure: true, cell: (one) => count(countedIn(one)) },
  { heading: 'Started', isFigure: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
];

/** The newest is shown in full, and so is any other that is live. */
export function Experiments(): ReactNode {
  const repo = useRepo();
  const listing = useListing<Experiment>('/v1/experiments', { query: { repo, limit: 10 }, everyMs: EVERY_MS });
  const empty = (
    <Empty title="No experiments yet">
      An experiment splits live requests between two of the Coder's profiles, and stops the worse one when the evidence
      is clear. Start one below, or with <code>burnish experiment start PROFILE</code>.
    </Empty>
  );
  return (
    <>
      <Listed listing={listing} empty={empty}>
        {(items) => {
          const inFull = items.filter(({ status }, index) => index === 0 || status !== 'ended');
          return (
            <>
              {inFull.map((experiment) => (
                <ExperimentReport key={experiment.id} experiment={experiment} />
              ))}
              <Earlier experiments={items.filter((experiment) => !inFull.includes(experiment))} />
            </>
          );
        }}
      </Listed>
      <Allowed scope="admin">{listing.data && <NewExperiment experiments={listing.data} />}</Allowed>
    </>
  );
}

export function ExperimentView({ id }: { id: string }): ReactNode {
  const query = useJson<Experiment>(path`/v1/experiments/${id}`, { everyMs: EVERY_MS });
  return <Loaded query={query}>{(experiment) => <ExperimentReport experiment={experiment} />}</Loaded>;
}

function Earlier({ experiments }: { experiments: Experiment[] }): ReactNode {
  if (experiments.length === 0) return null;
  return (
    <Section title="Earlier experiments">
      <Table label="Earlier experiments" columns={COLUMNS} rows={experiments} stacks keyOf={({ id }) => id} />
    </Section>
  );
}

function Title({ experiment }: { experiment: Experiment }): ReactNode {
  const { id, repo, model } = experiment;
  const address = useAddress();
  return (
    <Noted note={`${id}, on ${model}`}>
      <Link href={address(path`/health/experiments/${id}`)}>{titleOf(experiment)}</Link> <RepoBadge repo={repo} />
    </Noted>
  );
}

/** A repository has one live experiment at most, so only those without one are offered. */
function NewExperiment({ experiments }: { experiments: Experiment[] }): ReactNode {
  const [, navigate] = useLocation();
  const address = useAddress();
  const narrowed = useRepo();
  const served = useRepositories();
  const live = experiments.filter(({ status }) => status !== 'ended');
  const free = served.filter((one) => !live.some(({ repo }) => repo === one.path));
  const [chosen, setChosen] = useState('');
  const [challenger, setChallenger] = useState('');
  const [control, setControl] = useState('');
  const repo = narrowed ?? (free.find((one) => one.path === chosen) ?? free[0])?.path;

  const start = useAction(async () => {
    const { id } = await post<Experiment>('/v1/experiments', {
      repo,
      challenger,
      control: control.trim() || undefined,
    });
    navigate(address(path`/health/experiments/${id}`));
  });
  if (narrowed ? live.length > 0 : !repo) return null;

  return (
    <Section title="Start an experiment" about="Name profiles of burnish.json. Each arm gets half of the new requests.">
      <Form onSubmit={() => start.mutate()}>
        <div className={styles.fields}>
          {!narrowed && served.length > 1 && (
            <Field label="In">
              <Select
                value={repo ?? ''}
                options={free.map((one) => ({ value: one.path, label: one.name }))}
                onChange={setChosen}
              />
            </Field>
          )}
          <Field label="Challenger">
            <input required value={challenger} onChange={(event) => setChallenger(event.target.value)} />
          </Field>
          <Field label="Control">
            <input placeholder="The Coder's own" value={control} onChange={(event) => setControl(event.target.value)} />
          </Field>
          <Button type="submit" isBusy={start.isPending}>
            Start
          </Button>
        </div>
        <Failure error={start.error} />
      </Form>
    </Section>
  );
}
