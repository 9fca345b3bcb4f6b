import type { Landing } from '../../../shapes/outcome.ts';
import type { ChangedFile } from '../../../workspace/git/trees.ts';
import type { Span, Version } from '../lines/text.ts';

/** One of a run's lines, in the last version of a file that had it. `path` is what that file is called now. */
export interface Traced extends Version, Span {
  state: 'waiting' | 'kept' | 'replaced' | 'erased';
  hasName: boolean;
  /** The run's last delivery wrote it. */
  isLatest: boolean;
  probe: number;
}

/** How far a run's change has been followed along the target. It is a cache: git can rebuild it. */
export interface Trail {
  /** What it was started for, as `subjectOf` gives it. */
  subject: string;
  base: string;
  commit: string;
  /** The last commit of the target that it has seen. */
  seen: string | null;
  /** The run's commits, newest first. */
  deliveries: { sha: string; identity: string; subject: string }[];
  files: ChangedFile[];
  /** The names that those files have been given since. */
  renames: Record<string, string>;
  /** Hashes of a sample of its lines, by which a new file is known under another name. */
  marks: string[];
  added: Traced[];
  /** Where the base had them. */
  removed: Traced[];
  /** Set if people committed to the run's branch: how many of its lines they took out there. Theirs are not in `added`. */
  overwritten?: number;
  landing: Landing | null;
  revertedBy: string | null;
  /** The target's commits that have changed its lines since the landing, or put others between them. */
  editedBy?: string[];
  /** How many added lines were on the target from each time on. */
  timeline: [time: number, kept: number][];
}

/** Raise it when tokens or rules change, and all trails are made anew. */
const EDITION = 3;

export function subjectOf({ base, commit }: { base: string; commit: string }): string {
  return `${EDITION} ${base} ${commit}`;
}

export const isKept = (line: Traced): boolean => line.state === 'kept';

export function currentPath({ renames }: Trail, path: string): string {
  return (Object.hasOwn(renames, path) && renames[path]) || path;
}

/** The lines that tell one change from another: those with a name, if there are any. */
export function telling(lines: Traced[]): Traced[] {
  const named = lines.filter((line) => line.hasName);
  return named.length > 0 ? named : lines;
}

export function shareOf<Item>(items: Item[], counts: (item: Item) => boolean): number {
  return items.length > 0 ? items.filter(counts).length / items.length : 0;
}

/** Null before the landing, and for a change that adds no line. */
export function keepRateAt({ landing, added, overwritten = 0, timeline }: Trail, time: number): number | null {
  const written = added.length + overwritten;
  if (!landing || written === 0) return null;
  const kept = timeline.findLast(([since]) => since <= time)?.[1] ?? 0;
  return Number((kept / written).toFixed(6));
}

/**
 * Stays the same while the change moves as a whole, and differs once lines are lost or put between its own.
 * Undefined when it cannot tell.
 */
export function outlineOf({ added, landing, revertedBy }: Trail): string | undefined {
  if (added.some(({ state }) => (landing ? state === 'replaced' : state !== 'waiting'))) return undefined;
  if (landing && added.some(({ state }) => state === 'waiting')) return undefined;
  const gaps = added.map((line, i) => {
    const above = added[i - 1];
    if (line.state === 'erased') return 'erased';
    return above?.path === line.path ? line.start - above.end : 'first';
  });
  return `${revertedBy} ${gaps.join()}`;
}

type Row = [start: number, end: number, hasName: number, isLatest: number, probe: number];
type Group = [path: string, blob: string, state: Traced['state'], rows: Row[]];
type Packed = Omit<Trail, 'added' | 'removed'> & { added: Group[]; removed: Group[] };

/** Without the names of fields, since it is stored with the run. */
export function pack(trail: Trail): Packed {
  const group = (lines: Traced[]) => {
    const groups: Group[] = [];
    for (const { path, blob, state, start, end, hasName, isLatest, probe } of lines) {
      const row: Row = [start, end, Number(hasName), Number(isLatest), probe];
      const last = groups.at(-1);
      if (last?.[0] === path && last[1] === blob && last[2] === state) last[3].push(row);
      else groups.push([path, blob, state, [row]]);
    }
    return groups;
  };
  return { ...trail, added: group(trail.added), removed: group(trail.removed) };
}

/** Gives nothing for a trail of another change or edition. */
export function unpack(stored: unknown, run: { base: string; commit: string }): Trail | undefined {
  const packed = stored as Packed | undefined;
  if (packed?.subject !== subjectOf(run)) return undefined;
  const ungroup = (groups: Group[]) =>
    groups.flatMap(([path, blob, state, rows]) =>
      rows.map(([start, end, hasName, isLatest, probe]) => ({
        path,
        blob,
        state,
        start,
        end,
        hasName: !!hasName,
        isLatest: !!isLatest,
        probe,
      })),
    );
  return {
    ...packed,
    renames: { ...packed.renames },
    timeline: [...packed.timeline],
    added: ungroup(packed.added),
    removed: ungroup(packed.removed),
  };
}
