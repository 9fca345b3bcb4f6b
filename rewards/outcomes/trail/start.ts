import { createHash } from 'node:crypto';
import type { Git } from '../../../workspace/git/git.ts';
import { changedFiles } from '../../../workspace/git/trees.ts';
import { readCommits } from '../history/commits.ts';
import type { Mainline } from '../history/mainline.ts';
import type { Texts } from '../history/texts.ts';
import type { Line } from '../lines/text.ts';
import { probeOf } from './probes.ts';
import { subjectOf, type Traced, type Trail } from './trail.ts';

const MARKS = 12;

export function markOf({ key }: Line): string {
  return createHash('sha1').update(key).digest('base64url').slice(0, 8);
}

/** A trail that stands where the run's base left the target. Throws when the run's commits are gone. */
export async function startTrail(
  { git, texts, mainline }: { git: Git; texts: Texts; mainline: Mainline },
  { base, commit }: { base: string; commit: string },
): Promise<Trail> {
  const [commits, files] = await Promise.all([
    readCommits(git, [`${base}..${commit}`]),
    changedFiles(git, base, commit),
  ]);
  const { added, removed } = await texts.compare(files);
  const parent = commits[0]?.parents[0];
  const last = parent && commits.length > 1 ? await texts.compare(await changedFiles(git, parent, commit)) : { added };
  const placeOf = (line: Line) => `${line.start} ${line.text.path}`;
  const latest = new Set(last.added.map(placeOf));
  const trace = (line: Line): Traced => {
    const { text, start, end, hasName } = line;
    return {
      path: text.path,
      blob: text.blob,
      start,
      end,
      hasName,
      state: 'waiting',
      probe: probeOf(line),
      isLatest: latest.has(placeOf(line)),
    };
  };

  return {
    subject: subjectOf({ base, commit }),
    base,
    commit,
    seen: await forkOf(git, mainline, base),
    deliveries: commits.map(({ sha, identity, subject }) => ({ sha, identity, subject })),
    files,
    renames: {},
    marks: [...new Set(added.filter((line) => line.hasName).map(markOf))].sort().slice(0, MARKS),
    added: added.map(trace),
    removed: removed.map(trace),
    landing: null,
    revertedBy: null,
    timeline: [],
  };
}

/** The last step that cannot have brought the change. A base on a side branch may have come in the same merge. */
async function forkOf(git: Git, { steps, stepOf }: Mainline, base: string): Promise<string | null> {
  const fork = stepOf.has(base) ? base : await git.probe(['merge-base', base, steps.at(-1)?.sha ?? base]);
  const index = stepOf.get(fork ?? '') ?? -1;
  return steps[steps[index]?.sha === fork ? index : index - 1]?.sha ?? null;
}
