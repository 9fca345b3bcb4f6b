import type { ChangedFile } from '../../../workspace/git/trees.ts';
import type { Step } from '../history/mainline.ts';
import { isKept, shareOf, type Trail, telling } from './trail.ts';

/** Whether a landed change stands reverted after `step`, to which the trail's lines have been moved already. */
export function isRevertedAfter(trail: Trail, { step, files }: { step: Step; files: ChangedFile[] }): boolean {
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
