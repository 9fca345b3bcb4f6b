import type { ChangedFile } from '../../../workspace/git/trees.ts';
import type { Step } from '../history/mainline.ts';
import type { Texts } from '../history/texts.ts';
import type { Comparison } from '../lines/compare.ts';
import type { Place } from '../lines/pairing.ts';
import { linesOver, spotOf } from '../lines/text.ts';
import { type Arrival, removedLinesIn } from './arrivals.ts';
import { type Claim, COMPLETE, claimOf, MANY_LINES } from './landing.ts';
import { isRevertedAfter } from './reverts.ts';
import { currentPath, isKept, type Traced, type Trail, telling } from './trail.ts';

/** One commit of the target, read once for all the runs that it concerns. */
export interface Passage {
  step: Step;
  files: ChangedFile[];
  change: Comparison;
  texts: Texts;
  findArrivals(trail: Trail): Promise<Arrival[]>;
  /** False when the commit certainly does not write this line. */
  mayBring(line: Traced): boolean;
  /** When it came, if by a fast-forward. */
  forwardedAt: number;
}

export interface Sighting {
  trail: Trail;
  arrivals: Arrival[];
  claim?: Claim;
}

/** Moves a trail's lines past a commit, and says what the commit brings of those that the target lacked. */
export async function sight(runId: string, trail: Trail, passage: Passage): Promise<Sighting> {
  const { change } = passage;
  followRenames(trail, change);
  const arrivals = await passage.findArrivals(trail);
  followKept(trail, change);
  if (trail.landing) return { trail, arrivals };

  const mayHaveLanded = arrivals.length > 0 || !trail.added.some((line) => line.isLatest);
  const departures = mayHaveLanded ? await departuresIn(trail, passage) : [];
  return { trail, arrivals, claim: claimOf({ ...passage, runId, trail, arrivals, departures }) };
}

/** The lines that the run removed, and that the commit removes too. */
async function departuresIn(trail: Trail, passage: Passage): Promise<Traced[]> {
  const before = await removedLinesIn(trail, passage, 'before');
  const after = await removedLinesIn(trail, passage, 'after');
  return trail.removed.filter((line) => before.get(line) && !after.get(line));
}

/** Two runs for one request write much the same. The lines that landed are those of the run that they fit best. */
export function isOutdone({ trail, claim, arrivals }: Sighting, others: Sighting[]): boolean {
  if (!claim || claim.how === 'merge' || claim.how === 'fast-forward') return false;

  const stronger = others.filter((other) => other.claim && other.claim.strength > claim.strength);
  // Runs that end within one second, with one summary, have commits that only their lines tell apart.
  const isTwin = (other: Sighting) => other.trail.deliveries[0]?.identity === trail.deliveries[0]?.identity;
  if (claim.how === 'rebase' && claim.strength < COMPLETE && stronger.some(isTwin)) return true;
  const theirs = new Set(stronger.flatMap((other) => other.arrivals).map(({ place }) => spotOf(place)));
  return arrivals.filter(({ place }) => theirs.has(spotOf(place))).length > 0.9 * arrivals.length;
}

export async function record({ trail, arrivals, claim }: Sighting, passage: Passage): Promise<void> {
  const { step, change, forwardedAt } = passage;
  const named = arrivals.filter(({ line }) => line.hasName);
  const isSure = claim || named.length >= MANY_LINES || named.some(({ isInPlace }) => isInPlace);
  const isRestored = ({ line, isInPlace }: Arrival) =>
    isInPlace && line.state !== 'waiting' && line.blob === change.after.get(line.path)?.blob;
  for (const arrival of arrivals) if (isSure || isRestored(arrival)) moveTo(arrival.line, arrival.place);

  const time = Math.max(claim?.how === 'fast-forward' ? forwardedAt : step.time, trail.timeline.at(-1)?.[0] ?? 0);
  const kept = trail.added.filter(isKept).length;
  if (claim || kept !== (trail.timeline.at(-1)?.[1] ?? 0)) trail.timeline.push([time, kept]);
  if (claim) trail.landing = { at: new Date(time).toISOString(), how: claim.how, commit: step.sha };
  if (claim || !trail.landing) return;

  if (trail.removed.some(isKept) || telling(trail.removed).some(passage.mayBring)) {
    for (const [line, isBack] of await removedLinesIn(trail, passage, 'after')) line.state = isBack ? 'kept' : 'erased';
  }
  trail.revertedBy = isRevertedAfter(trail, passage) ? (trail.revertedBy ?? step.sha) : null;
}

function followRenames(trail: Trail, { homes }: Comparison): void {
  const renamed = (path: string) => homes.get(path)?.path ?? path;
  for (const { path } of trail.files) {
    const now = currentPath(trail, path);
    if (renamed(now) !== now) trail.renames[path] = renamed(now);
  }
  for (const line of [...trail.added.filter((own) => !isKept(own)), ...trail.removed]) line.path = renamed(line.path);
}

function followKept(trail: Trail, { before, pairing, replaced, homes }: Comparison): void {
  for (const line of trail.added.filter(isKept)) {
    const text = before.get(line.path);
    if (!text) continue;
    const place = pairing.follow(text, line);
    if (place) moveTo(line, place);
    else {
      const isErased = linesOver(text, line).every((own) => !replaced.has(own) && !pairing.ofOld.has(own));
      Object.assign(line, { state: isErased ? 'erased' : 'replaced', path: homes.get(line.path)?.path ?? line.path });
    }
  }
}

function moveTo(line: Traced, { text: { path, blob }, start, end }: Place): void {
  Object.assign(line, { state: 'kept', path, blob, start, end });
}
