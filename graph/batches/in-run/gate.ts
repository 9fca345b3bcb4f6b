import type { Duplicate, Place } from '../../../store/shapes/attempt.ts';
import type { Findings } from '../../../store/shapes/code/findings.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import type { RunContext } from '../../context.ts';

/**
 * The duplicate gate, but a batch answers only for copies that the migration as a whole makes.
 * Twins in different batches part when the first is migrated, and are alike again after the second.
 */
export async function gateInScope(
  { store, runId, memory }: Pick<RunContext, 'store' | 'runId' | 'memory'>,
  change: Range & { trusted: string },
): Promise<Findings> {
  const findings = await memory.review(change);
  const batch = findings.duplicates.length > 0 && (await store.batches.ofRun(runId));
  if (!batch) return findings;

  const { base } = await store.batches.get(batch.migrationId);
  const whole = await memory.review({ ...change, from: base });
  // Which of two edited functions is called the copy depends on the range.
  const made = [...whole.duplicates, ...whole.allowed].flatMap((pair) => [pair, pair.original]);
  const isMade = (copy: Duplicate) => made.some((place) => overlap(place, copy));
  return { ...findings, duplicates: findings.duplicates.filter(isMade) };
}

function overlap(a: Place, b: Place): boolean {
  return a.file === b.file && a.startLine <= b.endLine && b.startLine <= a.endLine;
}
