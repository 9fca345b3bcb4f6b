import { type ReactNode, useRef } from 'react';
import type { ArmName, ArmRuns, Evidence, Experiment, Measure } from '../../../../shapes/evals/experiment.ts';
import { path, post } from '../../../api/client.ts';
import { useAction } from '../../../api/queries.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/button.tsx';
import { basis, count, plural, UNKNOWN } from '../../../ui/format.ts';
import { Section } from '../../../ui/page.tsx';
import { RepoBadge } from '../../../ui/repositories.tsx';
import { Failure, Notice, WithCommands } from '../../../ui/states.tsx';
import { type Column, Noted, Table } from '../../../ui/table.tsx';
import { Time } from '../../../ui/time.tsx';
import { type Gap, UNITS } from '../parts/difference.ts';
import { type Contrast, Contrasts, Verdict } from '../parts/evidence.tsx';
import styles from './experiment.module.css';

const STATUSES = { running: 'Running', decided: 'Decided', ended: 'Ended' };

const TRAIT_COLUMNS: Column<Trait>[] = [
  { heading: 'Arms', cell: ({ label }) => <span className="muted">{label}</span> },
  { heading: 'Control', cell: ({ control }) => <div className={styles.trait}>{control}</div> },
  { heading: 'Challenger', cell: ({ challenger }) => <div className={styles.trait}>{challenger}</div> },
];

export function titleOf({ profiles }: Experiment): string {
  return `${profiles.challenger.name} against ${profiles.control.name}`;
}

export function ExperimentReport({ experiment }: { experiment: Experiment }): ReactNode {
  const { id, status, repo, model, evidence, summary, reason, next, warnings, createdAt } = experiment;
  const nextStep = useRef<HTMLParagraphElement>(null);
  const stop = useAction(() => post(path`/v1/experiments/${id}/stop`));

  function stopIfSure(): void {
    if (!confirm("Stop this experiment for good? New requests will get the Coder's own profile.")) return;
    stop.mutate(undefined, { onSuccess: () => nextStep.current?.focus() });
  }

  const conclusion = `${conclusionOf(experiment)} after ${plural(countedIn(experiment), 'run')}`;
  const hasFindings = evidence.conclusion !== 'not enough evidence' || evidence.cost.better !== null;
  const about = (
    <>
      <Badge tone={status === 'ended' ? 'neutral' : 'accent'}>{STATUSES[status]}</Badge> <RepoBadge repo={repo} />{' '}
      Experiment {id}, on {model}; started <Time at={createdAt} />
    </>
  );
  const action = status !== 'ended' && (
    <Button needs="admin" look="danger" isBusy={stop.isPending} onClick={stopIfSure}>
      Stop
    </Button>
  );
  return (
    <Section title={titleOf(experiment)} about={about} actions={action}>
      <Failure error={stop.error} />
      <Verdict title={conclusion} isWin={!!evidence.winner}>
        {hasFindings && <p>{summary}</p>}
        {reason && !reason.endsWith(summary) && <p>When the split ended: {reason}</p>}
        <p ref={nextStep} tabIndex={-1}>
          <WithCommands text={next} />
        </p>
      </Verdict>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <Contrasts a="Control" b="Challenger" rows={contrastsOf(evidence)} />
      <p className="muted small">The three intervals hold together at 95%, however often you look.</p>
      <Table label="Arms" columns={TRAIT_COLUMNS} rows={traitsOf(experiment)} keyOf={({ label }) => label} />
    </Section>
  );
}

function contrastsOf(evidence: Evidence): Contrast[] {
  const isPriced = evidence.costUnit === 'usd';
  const measures = [
    { name: 'kept', label: 'Kept', about: 'Runs a week old whose change people kept', of: 'matured' },
    { name: 'success', label: 'Success', about: 'Runs that delivered a change', of: 'counted' },
    {
      name: 'cost',
      label: isPriced ? 'Cost' : 'Tokens',
      about: 'The mean of a run, with its follow-ups',
      of: 'counted',
    },
  ] as const;
  return measures.map(({ name, label, about, of }) => {
    const costUnit = isPriced ? UNITS.usd : UNITS.tokens;
    const unit = name === 'cost' ? costUnit : UNITS.share;
    const cell = (arm: ArmName) => (
      <Noted note={basis(evidence.runs[arm][of], 'run')}>{unit.value(evidence[name][arm])}</Noted>
    );
    return { label, about, a: cell('control'), b: cell('challenger'), gap: gapOf(evidence[name]), unit };
  });
}

type Trait = { label: string } & Record<ArmName, string>;

const SIDES = { control: 'a', challenger: 'b' } as const;

const SETTINGS = [
  ['prompt', 'Prompt'],
  ['editFormat', 'Edit tool'],
  ['contextTokens', 'Context window'],
  ['sampling', 'Sampling'],
] as const;

const COUNTS: [keyof ArmRuns, string][] = [
  ['counted', 'Runs counted'],
  ['waiting', 'Not counted yet'],
  ['unstarted', 'Never started'],
  ['answered', 'Needed no change'],
  ['failed', 'Failed'],
  ['cancelled', 'Cancelled'],
  ['paused', 'Paused'],
  ['accepted', 'Accepted'],
  ['rejected', 'Rejected'],
  ['landed', 'Landed'],
  ['reverted', 'Reverted'],
];

export function gapOf({ difference, better }: Measure): Gap | null {
  if (!difference) return null;
  const { estimate, low, high } = difference;
  return { difference: estimate, interval: { low, high }, better: better && SIDES[better] };
}

/** The profiles' names, the settings in which they differ, and the counts that are not 0 in both. */
function traitsOf({ profiles, evidence: { runs } }: Pick<Experiment, 'profiles' | 'evidence'>): Trait[] {
  const row = (label: string, of: (arm: ArmName) => string): Trait => ({
    label,
    control: of('control'),
    challenger: of('challenger'),
  });
  const settings = SETTINGS.map(([key, label]) => row(label, (arm) => written(profiles[arm][key])));
  const occurring = COUNTS.filter(([key]) => runs.control[key] + runs.challenger[key] > 0);
  return [
    row('Profile', (arm) => `${profiles[arm].name} v${profiles[arm].version}`),
    ...settings.filter(({ control, challenger }) => control !== challenger),
    ...occurring.map(([key, label]) => row(label, (arm) => count(runs[arm][key]))),
  ];
}

function written(setting: string | number | object | undefined): string {
  if (typeof setting === 'number') return count(setting);
  if (typeof setting !== 'object') return setting || UNKNOWN;
  const values = Object.entries(setting).map(([key, value]) => `${key} ${value}`);
  return values.sort().join(', ') || UNKNOWN;
}

export function countedIn({ evidence: { runs } }: Experiment): number {
  return runs.control.counted + runs.challenger.counted;
}

/** What the evidence says now. Outcomes that came in after a decision may have changed that. */
export function conclusionOf({ profiles, evidence: { winner, conclusion } }: Experiment): string {
  if (winner) return `${profiles[winner].name} is better`;
  return conclusion === 'measures disagree' ? 'The measures disagree' : 'Not enough evidence';
}
