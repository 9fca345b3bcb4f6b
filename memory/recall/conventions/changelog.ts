import path from 'node:path';
import { groupBy } from '../../../config/group-by.ts';
import type { Scrub } from '../../../config/secrets/scrub.ts';
import type { Convention } from '../../../shapes/brief.ts';
import { type Git, splitRecords } from '../../../workspace/git/git.ts';
import { readTexts } from '../../../workspace/git/trees.ts';
import type { IsHidden } from '../../../workspace/paths.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { isSample, isTestFile } from '../../../workspace/test-files.ts';

const CHANGELOG =
  /(^|\/)(change_?log|changes|history|news|release(s|[-_]?notes))([-_.]v?\d[\d.x]*)?(\.(md|mdx|markdown|rst|rdoc|txt|adoc))?$|(^|\/)changes\/changes\.xml$/i;
/** The folders of towncrier, changesets, scriv, reno, changie and their like. */
const FRAGMENT =
  /^((?:.*\/)?(?:\.?change(?:s|sets?|logs?)(?:\.d)?|news(?:fragments|\.d)?|releasenotes)\/)(?:[^/]+\/){0,2}(?!readme)[^/]+\.(?:md|rst|txt|ya?ml|feature|bugfix|doc|removal|misc)$/i;
const NOT_CODE = /(^|\/)(\.|docs?\/)|\.(md|mdx|rst|txt|adoc|json|toml|ya?ml|lock|cfg|ini|xml|mod|sum)$|^[^.]*$/i;

const CHANGES_READ = 60;
const LEAST_CHANGES = 3;
/** Refactorings and small repairs get no entry, even where all else does. */
const LEAST_SHARE = 0.4;
const SAMPLES_TRIED = 5;
const LONGEST_SAMPLE = 6;

interface Change {
  commit: string;
  files: string[];
}

interface Options {
  commit: string;
  /** Those that `commit` has. */
  files: string[];
  /** Where a repository has several changelogs, the one nearest to these is meant. */
  likely: string[];
  isHidden: IsHidden;
  scrub: Scrub;
}

/** Where changes to the code are usually written up, and what an entry looks like. */
export async function changelogHabit(git: Git, options: Options): Promise<Convention | undefined> {
  const { commit, files, likely, isHidden, scrub } = options;
  const present = new Set(files.flatMap((file) => placeOf(file) ?? folderOf(file) ?? []));
  if (present.size === 0) return undefined;

  const changes = (await mainlineOf(git, commit)).filter((change) => change.files.some(isCode));
  const entries = changes.flatMap((change) =>
    change.files.filter((file) => placeOf(file) && !isHidden(file)).map((file) => ({ commit: change.commit, file })),
  );
  const count = new Set(entries.map((entry) => entry.commit)).size;
  if (count < LEAST_CHANGES || count < changes.length * LEAST_SHARE) return undefined;

  const isAbove = (place: string) => likely[0]?.startsWith(`${path.posix.dirname(place)}/`) ?? false;
  const [best] = [...groupBy(entries, ({ file }) => placeOf(file) ?? file)]
    .filter(([place]) => present.has(place))
    .sort(([a, ofA], [b, ofB]) => Number(isAbove(b)) - Number(isAbove(a)) || ofB.length - ofA.length);
  if (!best) return undefined;

  const [place, its] = best;
  const isFolder = place.endsWith('/');
  const sample = await sampleAmong(git, its.slice(0, SAMPLES_TRIED), scrub);
  const habit = `${count} of the last ${changes.length} changes to the code have a changelog entry.`;
  const advice = `If users would notice yours, add ${isFolder ? 'a file' : 'one'} to ${place}.`;
  const form = sample ? ` ${isFolder ? `${sample.file} is one` : 'A recent one'}:\n${sample.text}` : '';
  return { kind: 'changelog', source: place, text: `${habit} ${advice}${form}` };
}

export const isChangelog = (file: string): boolean => CHANGELOG.test(file) || FRAGMENT.test(file);

/** The changelog that a file is, or the folder of fragments that it is in. */
function placeOf(file: string): string | undefined {
  if (isSample(file) || isTestFile(file)) return undefined;
  return CHANGELOG.test(file) ? file : FRAGMENT.exec(file)?.[1];
}

/** A release empties a folder of fragments, but for its README or its settings. */
function folderOf(file: string): string | undefined {
  return placeOf(`${path.posix.dirname(file)}/entry.md`);
}

const isCode = (file: string) => !NOT_CODE.test(file) && !isTestFile(file) && !placeOf(file);

/** A merge counts as one change, since only one of a branch's commits writes the entry. Deleted files are left out. */
async function mainlineOf(git: Git, commit: string): Promise<Change[]> {
  const whole = ['--first-parent', '-m', '--min-parents=1', `--max-count=${CHANGES_READ}`];
  const names = ['--name-only', '--no-renames', '--diff-filter=d', '--no-show-signature', '-z', '--format=%x01%H'];
  const log = (await git.probe(['log', ...whole, ...names, commit, '--'])) ?? '';
  return log
    .split('\u0001')
    .slice(1)
    .map((record) => {
      const [hash = '', ...files] = splitRecords(record).map((name) => name.replace(/^\n/, ''));
      return { commit: hash, files };
    });
}

/** The lines that the newest short entry added, without the heading that it may have brought. */
async function sampleAmong(git: Git, entries: { commit: string; file: string }[], scrub: Scrub) {
  for (const { commit, file } of entries) {
    const linesAt = async (tree: string) =>
      new Set((await readTexts(git, [{ tree, path: file }])).get(file)?.split('\n'));
    const [before, after] = await Promise.all([linesAt(`${commit}^`), linesAt(commit)]);
    const lines = [...after].filter((line) => !before.has(line) && /^(?!#).*\S/.test(line));
    const isAddition = [...before].every((line) => line === '' || after.has(line));
    if (!isAddition || lines.length === 0 || lines.length > LONGEST_SAMPLE) continue;
    const shown = scrub(lines.join('\n')).split('\n');
    return { file, text: shown.map((line) => (line.length > 300 ? oneLine(line, 300) : line)).join('\n') };
  }
  return undefined;
}
