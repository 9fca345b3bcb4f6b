import type { ChangedFile } from '../../../workspace/git/trees.ts';
import type { Step } from '../history/commits.ts';
import type { Texts } from '../history/texts.ts';
import type { LineDiff } from '../lines/compare.ts';
import type { Place } from '../lines/pairing.ts';
import { linesOver, spotOf, stretchesOf } from '../lines/text.ts';
import { type Arrival, removedLinesIn } from './arrivals.ts';
import { type Claim, COMPLETE, claimOf, MANY_LINES } from './landing.ts';
import { currentPath, isKept, shareOf, type Traced, type Trail, telling } from './trail.ts';

/** One commit of the target, read once for all the runs that it concerns. */
export interface TargetCommit {
  step: Step;
  files: ChangedFile[];
  change: LineDiff;
  texts: Texts;
  findArrivals(trail: Trail): Promise<Arrival[]>;
  /** False when the commit certainly does not write this line. */
  mayBring(line: Traced): boolean;
  /** When it came, if by a fast-forward. */
  forwardedAt: number;
}

export interface CommitMatch {
  trail: Trail;
  arrivals: Arrival[];
  claim?: Claim;
  /** It changes the lines of a run that had landed. */
  isEdit?: boolean;
}

/** Moves a trail's lines past a commit, and says what the commit brings of those that the target lacked. */
export async function matchCommit(runId: string, trail: Trail, commit: TargetCommit): Promise<CommitMatch> {
  const { change } = commit;
  followRenames(trail, change);
  const arrivals = await commit.findArrivals(trail);
  const kept = trail.added.filter(isKept);
  followKept(trail, change);
  if (trail.landing) return { trail, arrivals, isEdit: !kept.every(isKept) || insertsAmong(kept, change) };

  const mayHaveLanded = arrivals.length > 0 || !trail.added.some((line) => line.isLatest);
  const departures = mayHaveLanded ? await departuresIn(trail, commit) : [];
  return { trail, arrivals, claim: claimOf({ ...commit, runId, trail, arrivals, departures }) };
}

/** Whether a commit writes between two of a run's lines. A paragraph of its own there is later work. */
function insertsAmong(kept: Traced[], { added }: LineDiff): boolean {
  const endsOf = (side: 'start' | 'end') => new Set(kept.map((line) => `${line[side]} ${line.path}`));
  const [starts, ends] = [endsOf('start'), endsOf('end')];
  return stretchesOf(added).some((lines) => {
    const [first, below] = [lines[0], lines.at(-1)?.next];
    if (!first || !below || (first.opensParagraph && below.opensParagraph)) return false;
    return ends.has(spotOf(first)) && starts.has(spotOf(below));
  });
}

/** The lines that the run removed, and that the commit removes too. */
async function departuresIn(trail: Trail, commit: TargetCommit): Promise<Traced[]> {
  const before = await removedLinesIn(trail, commit, 'before');
  const after = await removedLinesIn(trail, commit, 'after');
  return trail.removed.filter((line) => before.get(line) && !after.get(line));
}

/** Two runs for one request write much the same. The lines that landed are those of the run that they fit best. */
export function hasStrongerClaim({ trail, claim, arrivals }: CommitMatch, others: CommitMatch[]): boolean {
  if (!claim || claim.how === 'merge' || claim.how === 'fast-forward') return false;

  const stronger = others.filter((other) => other.claim && other.claim.strength > claim.strength);
  // Runs that end within one second, with one summary, have commits that only their lines tell apart.
  const isTwin = (other: CommitMatch) => other.trail.deliveries[0]?.identity === trail.deliveries[0]?.identity;
  if (claim.how === 'rebase' && claim.strength < COMPLETE && stronger.some(isTwin)) return true;
  const theirs = new Set(stronger.flatMap((other) => other.arrivals).map(({ place }) => spotOf(place)));
  return arrivals.filter(({ place }) => theirs.has(spotOf(place))).length > 0.9 * arrivals.length;
}

export async function record({ trail, arrivals, claim, isEdit }: CommitMatch, commit: TargetCommit): Promise<void> {
  const { step, change, forwardedAt } = commit;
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

  if (trail.removed.some(isKept) || telling(trail.removed).some(commit.mayBring)) {
    for (const [line, isBack] of await removedLinesIn(trail, commit, 'after')) line.state = isBack ? 'kept' : 'erased';
  }
  trail.revertedBy = isRevertedAfter(trail, commit) ? (trail.revertedBy ?? step.sha) : null;
  if (isEdit && !trail.revertedBy) trail.editedBy = [...(trail.editedBy ?? []), step.sha];
}

function followRenames(trail: Trail, { homes }: LineDiff): void {
  const renamed = (path: string) => homes.get(path)?.path ?? path;
  for (const { path } of trail.files) {
    const now = currentPath(trail, path);
    if (renamed(now) !== now) trail.renames[path] = renamed(now);
  }
  for (const line of [...trail.added.filter((own) => !isKept(own)), ...trail.removed]) line.path = renamed(line.path);
}

function followKept(trail: Trail, { before, pairing, replaced, homes }: LineDiff): void {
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

/** Whether a landed change stands reverted after `step`, to which the trail's lines have been moved already. */
function isRevertedAfter(trail: Trail, { step, files }: { step: Step; files: ChangedFile[] }): boolean {
  const isPutTo = (side: 'before' | 'after') =>
    trail.files.length > 0 &&
    trail.files.every((own) => files.some(({ path, after }) => path === own.path && after === own[side]));
  if (isPutTo('before') && !hasMovedAway(trail, files)) return true;
  if (isPutTo('after')) return false;

  const was = trail.revertedBy !== null;
  const undoes = (shas: (string | null | undefined)[]) =>
    step.brought.some(({ message }) => shas.some((sha) => sha && message.includes(`This reverts commit ${sha}`)));
  const isDeclared = undoes([trail.landing?.commit, trail.commit]);
  const landed = telling(trail.added.filter((line) => line.state !== 'waiting'));
  const removed = telling(trail.removed);
  const restored = shareOf(removed, isKept);
  if (landed.length === 0) {
    if (undoes([trail.revertedBy])) return false;
    return was ? removed.length === 0 || restored > 0 : isDeclared || restored >= 0.9;
  }

  const kept = shareOf(landed, isKept);
  if (was) return kept < 0.5 && !(kept > 0 && undoes([trail.revertedBy]));
  // A conflict may have left a little.
  if (isDeclared && kept <= (trail.deliveries.length > 1 ? 0 : 0.25)) return true;
  if (kept > 0) return false;
  // Lines that were all written anew are a rewrite.
  return removed.length > 0 ? restored >= 0.9 : shareOf(landed, (line) => line.state === 'erased') >= 0.5;
}

/** A change that goes to other files leaves its own as they were before it, just as a revert does. */
function hasMovedAway(trail: Trail, files: ChangedFile[]): boolean {
  const isOther = ({ path }: { path: string }) => trail.files.every((own) => own.path !== path);
  const isCopy = ({ after }: ChangedFile) => after && trail.files.some((own) => own.after === after);
  return telling(trail.added).filter(isKept).some(isOther) || files.filter(isOther).some(isCopy);
}
