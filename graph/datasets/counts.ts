import { FORMATS } from '../../rewards/datasets/formats/formats.ts';
import { examplesOf } from '../../rewards/datasets/lines.ts';
import type { ExportRequest } from '../../rewards/datasets/selection.ts';
import { addTally, dropsOf, emptyTally, type Tally, warningsOf } from '../../rewards/datasets/tally.ts';
import type { DatasetCounts } from '../../store/shapes/dataset.ts';
import type { Project } from '../project.ts';
import { openExport } from './export.ts';
import { isCurrent, stampedParts } from './fingerprint.ts';

export type CountRequest = Pick<ExportRequest, 'format' | 'view' | 'split'>;

/**
 * Counts a dataset as its card would. That reads every run's patches, so each part's count is kept until its digest
 * changes: a new run or an exclusion costs one part, and a count that was broken off goes on where it stopped.
 */
export function createCounter() {
  const known = new Map<string, { digest: string; tally: Tally }>();

  return async (project: Project, request: CountRequest, signal?: AbortSignal): Promise<DatasetCounts> => {
    const dataset = openExport([project], request, signal);
    const { selection, tally: total } = dataset;
    const { format, view, split } = selection;
    let place = 0;

    for await (const stamped of stampedParts(project)) {
      // Formats that differ only in how they write a row share their counts.
      const key = JSON.stringify([project.repository.id, FORMATS[format].holds, view, split, place++]);
      let count = known.get(key);
      if (count?.digest !== stamped.digest) {
        count = { digest: stamped.digest, tally: emptyTally() };
        for await (const _ of examplesOf({ ...dataset, part: stamped.part, tally: count.tally }));
        // A count during which something changed is true of neither state.
        if (await isCurrent(project, stamped)) known.set(key, count);
      }
      addTally(total, count.tally);
    }
    const warnings = total.rows === 0 ? [] : warningsOf(total, selection);
    return { format, view, runs: total.runs, rows: total.rows, drops: dropsOf(total), warnings };
  };
}
