import type { DatasetCounts } from '../../shapes/learning/dataset.ts';
import { DROPS, type Drop, type Example, type Source } from './examples/example.ts';
import { textOf } from './examples/turns.ts';
import { FORMATS } from './formats/formats.ts';
import type { Selection } from './selection.ts';

interface Lengths {
  count: number;
  characters: number;
}

/** What an export has come to so far. */
export interface ExportTotals {
  /** Runs within the dates and the split, and those of them that gave a row. */
  runs: number;
  runsWithRows: number;
  /** Scored commits and eval tasks within the dates and the split. */
  commits: number;
  tasks: number;
  rows: number;
  trimmed: number;
  /** What the filters left out. */
  filtered: number;
  sources: Partial<Record<Source, number>>;
  drops: Partial<Record<Drop, number>>;
  /** Chosen sides and good completions; rejected sides and bad ones. */
  better: Lengths;
  worse: Lengths;
  chosenIsLonger: number;
  chosenIsShorter: number;
}

export function emptyTotals(): ExportTotals {
  const counts = {
    runs: 0,
    runsWithRows: 0,
    commits: 0,
    tasks: 0,
    rows: 0,
    trimmed: 0,
    filtered: 0,
    chosenIsLonger: 0,
    chosenIsShorter: 0,
  };
  return { ...counts, sources: {}, drops: {}, better: { count: 0, characters: 0 }, worse: { count: 0, characters: 0 } };
}

export function countRow(totals: ExportTotals, { source, answers, label }: Example): void {
  totals.rows += 1;
  totals.sources[source] = (totals.sources[source] ?? 0) + 1;
  const [first, second] = answers.map((answer) => textOf(answer).length);
  const add = (lengths: Lengths, characters: number) => {
    lengths.count += 1;
    lengths.characters += characters;
  };
  if (first === undefined) return;
  add(label === false ? totals.worse : totals.better, first);
  if (second === undefined) return;
  add(totals.worse, second);
  totals.chosenIsLonger += Number(first > second);
  totals.chosenIsShorter += Number(first < second);
}

/** Adds each count of `more`, at any depth, to its like in `total`. */
export function addTotals(total: ExportTotals, more: ExportTotals): void {
  const add = (sums: object, parts: object) => {
    for (const [name, part] of Object.entries(parts)) {
      const sum = Reflect.get(sums, name);
      if (typeof part === 'number') Reflect.set(sums, name, (sum ?? 0) + part);
      else add(sum, part);
    }
  };
  add(total, more);
}

/** The commonest first. */
export function dropsOf({ drops }: ExportTotals): DatasetCounts['drops'] {
  return Object.entries(drops)
    .map(([reason, count]) => ({ reason, count, meaning: DROPS[reason as Drop] }))
    .sort((a, b) => b.count - a.count);
}

const LOPSIDED = 0.8;

export function warningsOf(totals: ExportTotals, selection: Selection): string[] {
  return [...leakWarnings(totals), ...qualityWarnings(totals, selection)];
}

/** A team whose runs all came after its held-out tasks loses every row this way, and has to hear of it. */
export function leakWarnings({ drops: { newer = 0, leak = 0 } }: ExportTotals): string[] {
  if (newer + leak === 0) return [];
  return [
    `${newer + leak} dropped lest a model learn the answers to held-out tasks. To keep them, set datasets.allowLeaks or export with --allow-leaks, and judge the model only on tasks from later commits.`,
  ];
}

function qualityWarnings(totals: ExportTotals, { format }: Selection): string[] {
  const { holds, leastRows } = FORMATS[format];
  const { rows, better, worse } = totals;
  if (rows === 0) return ['There are no rows. The card says what was dropped, and why.'];
  if (rows < leastRows) return [`Too few rows to train on: ${format} wants at least ${leastRows}, and has ${rows}.`];
  if (holds === 'labelled' && better.count * worse.count === 0) {
    return ['All rows have the same label, and KTO learns from both kinds.'];
  }
  if (Math.max(totals.chosenIsLonger, totals.chosenIsShorter) <= LOPSIDED * rows) return [];
  const way = totals.chosenIsLonger > totals.chosenIsShorter ? 'longer' : 'shorter';
  return [`The chosen side is nearly always the ${way}, so a model may learn length and little else.`];
}
