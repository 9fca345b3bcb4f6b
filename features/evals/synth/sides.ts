import { groupBy } from '../../../config/group-by.ts';
import { drawFrom } from '../../../rewards/maths/draw.ts';
import type { EvalTask, Split } from '../../../shapes/evals/eval-task.ts';

/** A function's id, and how many tasks it may give. */
type Weighed = [id: string, weight: number];

const fileOf = (id: string) => id.slice(0, id.indexOf('#'));
const nameOf = (id: string) => id.slice(id.indexOf('#') + 1);
const declarationOf = (id: string) => `${fileOf(id)}#${nameOf(id).split('.', 1)}`;

/** What goes to one side as a whole, from the best to the last resort. */
const UNITS = [fileOf, declarationOf, (id: string) => id];

/**
 * The side of each function. The tree of a training task holds the original of every held-out function, so whole
 * files go to one side, and only one that is too large a share is divided. What `earlier` tasks broke keeps its side.
 */
export function sidesOf(
  weights: Map<string, number>,
  earlier: Pick<EvalTask, 'functions' | 'split'>[],
  testShare: number,
): Map<string, Split> {
  const pinned = pinnedBy(earlier, weights);
  const weightOf = (group: Weighed[]) => group.reduce((sum, [, weight]) => sum + weight, 0);
  const largest = weightOf([...weights]) * Math.max(0.1, Math.min(testShare, 1 - testShare) * 0.7);
  const pinsOf = (group: Weighed[]) => [...new Set(group.flatMap(([id]) => pinned.get(id) ?? []))];

  function divide(functions: Weighed[], [unitOf, ...finer]: typeof UNITS): Weighed[][] {
    if (!unitOf) return [functions];
    const groups = [...groupBy(functions, ([id]) => unitOf(id)).values()];
    return groups.flatMap((group) =>
      weightOf(group) > largest || pinsOf(group).length > 1 ? divide(group, finer) : [group],
    );
  }

  const groups = divide([...weights], UNITS).map((members) => ({
    members,
    pin: pinsOf(members)[0],
    weight: weightOf(members),
    lot: drawFrom(members[0]?.[0] ?? ''),
  }));
  groups.sort((a, b) => Number(!a.pin) - Number(!b.pin) || b.weight - a.weight || a.lot - b.lot);

  const sides = new Map<string, Split>();
  const placed = { train: 0, test: 0 };
  for (const { members, pin, weight } of groups) {
    const side = pin ?? lighterSide({ train: placed.train + weight / 2, test: placed.test + weight / 2 }, testShare);
    placed[side] += weight;
    for (const [id] of members) sides.set(id, side);
  }
  return sides;
}

/** The side that is further below its share. */
export function lighterSide({ train, test }: Record<Split, number>, testShare: number): Split {
  return testShare === 1 || test * (1 - testShare) < train * testShare ? 'test' : 'train';
}

/** A function that has left its file is looked for by its name. */
function pinnedBy(earlier: Pick<EvalTask, 'functions' | 'split'>[], present: Map<string, unknown>): Map<string, Split> {
  const sides = new Map(earlier.flatMap(({ functions = [], split }) => functions.map((id) => [id, split] as const)));
  const moved = new Map([...sides].filter(([id]) => !present.has(id)).map(([id, side]) => [nameOf(id), side]));
  for (const id of present.keys()) {
    const side = sides.get(id) ?? moved.get(nameOf(id));
    if (side) sides.set(id, side);
  }
  return sides;
}
