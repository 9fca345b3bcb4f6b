import { identityOf } from '../index/located.ts';
import { addedBy, type Change, type ChangeSpec, readChange, removedBy, type Scope } from './change.ts';
import type { Embedded } from './lineage.ts';

/** What the base has done, since the change left it, to the files that the change touches too. */
export interface BaseMoves {
  /** Functions that the base has added there. */
  arrived: Embedded[];
  /** Functions that the change still has, and that the base has removed from there. */
  departed: Set<Embedded>;
}

export async function readBaseMoves(
  change: Change,
  { from, base = from }: ChangeSpec,
  scope: Scope,
): Promise<BaseMoves> {
  if (base === from) return { arrived: [], departed: new Set() };
  const theirs = await readChange({ from, to: base, only: change.paths }, scope);
  const removed = new Set(removedBy(theirs).map(identityOf));
  // The same text in the same file on both sides, as after a cherry-pick, merges into one function.
  const textOf = ({ file, fn }: Embedded) => `${fn.digest}:${file.path}`;
  const ours = new Set(change.after.map(textOf));

  return {
    arrived: addedBy(theirs).filter((fn) => !ours.has(textOf(fn))),
    departed: new Set([...change.earlierSelves].filter(([, old]) => removed.has(identityOf(old))).map(([fn]) => fn)),
  };
}
