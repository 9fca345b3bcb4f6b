// How evals and experiments show a difference. Only one that is shown beyond chance has a colour.
import type { ReactNode } from 'react';
import { Interval } from '../../../charts/interval.tsx';
import { Badge, type Tone } from '../../../ui/badge.tsx';
import { UNKNOWN } from '../../../ui/format.ts';
import { Notice } from '../../../ui/states.tsx';
import { type Column, Table } from '../../../ui/table.tsx';
import { betterSide, describeGap, type Gap, reachOf, type Unit } from './difference.ts';
import styles from './evidence.module.css';
import { Noted } from './noted.tsx';

function toneOf(gap: Gap): Tone {
  const better = betterSide(gap);
  if (!better) return 'neutral';
  return better === 'b' ? 'good' : 'bad';
}

export function GapFigure({ gap, unit }: { gap: Gap | null; unit: Unit }): ReactNode {
  if (!gap) return UNKNOWN;
  const { estimate, range } = describeGap(gap, unit);
  const reach = gap.interval ? reachOf(gap.interval, unit) : 0;
  return (
    <div className={styles.interval} data-tone={toneOf(gap)}>
      <div>
        <Noted note={range}>{estimate}</Noted>
      </div>
      {gap.interval && (
        <Interval
          estimate={gap.difference}
          {...gap.interval}
          min={-reach}
          max={reach}
          label={`${estimate}, ${range}`}
        />
      )}
    </div>
  );
}

export interface Contrast {
  label: string;
  about?: string;
  a: ReactNode;
  b: ReactNode;
  gap: Gap | null;
  unit: Unit;
}

export function Contrasts({ a, b, rows }: { a: string; b: string; rows: Contrast[] }): ReactNode {
  const columns: Column<Contrast>[] = [
    { heading: 'Measure', isWide: true, cell: ({ label, about }) => <Noted note={about}>{label}</Noted> },
    { heading: a, isFigure: true, cell: (row) => row.a },
    { heading: b, isFigure: true, cell: (row) => row.b },
    {
      heading: 'Difference, 95% interval',
      meaning: `${b} less ${a}`,
      isFigure: true,
      cell: ({ gap, unit }) => <GapFigure gap={gap} unit={unit} />,
    },
    { heading: 'Verdict', cell: ({ gap }) => <Finding gap={gap} subject={b} /> },
  ];
  return <Table label={`${b} against ${a}`} columns={columns} rows={rows} stacks keyOf={({ label }) => label} />;
}

function Finding({ gap, subject }: { gap: Gap | null; subject: string }): ReactNode {
  const better = gap && betterSide(gap);
  if (!better) return <Badge>Not enough evidence</Badge>;
  return <Badge tone={toneOf(gap)}>{`${subject} is ${better === 'b' ? 'better' : 'worse'}`}</Badge>;
}

/** The conclusion, in the same place and weight whether or not there is a winner. */
export function Verdict({ title, isWin, children }: { title: string; isWin: boolean; children: ReactNode }): ReactNode {
  return (
    <Notice tone={isWin ? 'accent' : 'neutral'}>
      <div className={styles.verdict}>
        <strong>{title}</strong>
        {children}
      </div>
    </Notice>
  );
}
