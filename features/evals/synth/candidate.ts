import { groupBy } from '../../../config/group-by.ts';
import type { SynthKind } from '../../../shapes/evals/eval-task.ts';
import { type Splice, spliced } from '../../../workspace/splice.ts';
import { taskIdOf } from '../tasks/suite.ts';
import type { Reachers } from './reach.ts';
import type { Source, SourceFunction } from './sources.ts';

export interface SourceSplice extends Splice {
  source: Source;
}

/** A way to break the code, which has yet to be proven. */
export interface Candidate {
  /** A digest of the broken code alone. So it tells nothing of the original, and outlasts commits to other functions. */
  id: string;
  kind: SynthKind;
  functions: SourceFunction[];
  splices: SourceSplice[];
  reachers: Reachers;
}

export function candidateOf(parts: Omit<Candidate, 'id'>): Candidate {
  const { functions, splices } = parts;
  const broken = functions.map((one) => {
    const own = splices.filter(
      (splice) => splice.source === one.source && splice.start < one.end && splice.end >= one.start,
    );
    const start = Math.min(one.start, ...own.map((splice) => splice.start));
    const end = Math.max(one.end, ...own.map((splice) => splice.end));
    const shifted = own.map((splice) => ({ ...splice, start: splice.start - start, end: splice.end - start }));
    return `${one.id}\n${spliced(one.source.text.slice(start, end), shifted)}`;
  });
  return { ...parts, id: taskIdOf(JSON.stringify(broken.sort())) };
}

/** By path. */
export function brokenTexts({ splices }: Candidate): Map<string, string> {
  const bySource = [...groupBy(splices, ({ source }) => source)];
  return new Map(bySource.map(([{ path, text }, own]) => [path, spliced(text, own)]));
}

export function functionIds({ functions }: Candidate): string[] {
  return [...new Set(functions.map(({ id }) => id))].sort();
}
