import type { Project } from '../../jobs/project.ts';
import { FORMATS } from '../../rewards/datasets/formats/formats.ts';
import { examplesOf } from '../../rewards/datasets/lines.ts';
import type { ExportRequest } from '../../rewards/datasets/selection.ts';
import {
  addTotals,
  dropsOf,
  type ExportTotals,
  emptyTotals,
  leakWarnings,
  warningsOf,
} from '../../rewards/datasets/totals.ts';
import type { DatasetCounts } from '../../shapes/learning/dataset.ts';
import { openExport } from './export.ts';
import { isCurrent, stampedParts } from './fingerprint.ts';

/** The digests speak only of the Coder's datasets. */
type CountRequest = Omit<ExportRequest, 'role' | 'csv'>;

interface Count {
  digest: string;
  totals: ExportTotals;
}

const MOST_SELECTIONS = 100;
const kept = new Map<string, Count[]>();

/**
 * Counts a dataset as its card would. That reads every run's patches, so each part's count is kept until its digest
 * changes: a new run or an exclusion costs one part, and a count that was broken off goes on where it stopped.
 */
export async function countsOf(project: Project, request: CountRequest, signal?: AbortSignal): Promise<DatasetCounts> {
  const dataset = openExport([project], request, signal);
  const { selection, totals } = dataset;
  const { format, ...filters } = selection;
  // Formats that differ only in how they write a row share their counts.
  const counts = keptCounts(
    JSON.stringify([project.store.home, project.repository.id, FORMATS[format].holds, filters]),
  );
  let place = 0;

  for await (const stamped of stampedParts(project)) {
    let count = counts[place];
    if (count?.digest !== stamped.digest) {
      count = { digest: stamped.digest, totals: emptyTotals() };
      for await (const _ of examplesOf({ ...dataset, part: stamped.part, totals: count.totals }));
      // A count during which something changed is true of neither state.
      if (await isCurrent(project, stamped)) counts[place] = count;
    }
    addTotals(totals, count.totals);
    place += 1;
  }
  const warnings = totals.rows === 0 ? leakWarnings(totals) : warningsOf(totals, selection);
  return { format, view: selection.view, runs: totals.runs, rows: totals.rows, drops: dropsOf(totals), warnings };
}

/** The counts of a selection's parts. The selection that has gone unused the longest makes room. */
function keptCounts(key: string): Count[] {
  const counts = kept.get(key) ?? [];
  kept.delete(key);
  kept.set(key, counts);
  for (const unused of [...kept.keys()].slice(0, -MOST_SELECTIONS)) kept.delete(unused);
  return counts;
}
