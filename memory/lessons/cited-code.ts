// Which lines a lesson is about.
import { textReader } from '../../rewards/outcomes/history/texts.ts';
import type { LineDiff } from '../../rewards/outcomes/lines/compare.ts';
import { type Line, stretchesOf } from '../../rewards/outcomes/lines/text.ts';
import type { CitedCode } from '../../shapes/learning/lesson.ts';
import type { Remark } from '../../shapes/learning/signal.ts';
import type { Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { changedFiles, readBlobs } from '../../workspace/git/trees.ts';
import { globsMatcher } from '../../workspace/globs.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import type { Proof } from '../guards/admission.ts';

interface Code {
  git: Git;
  isHidden: IsHidden;
}

const MOST_CITED = 5;

/** What a change did to the lines of its visible files, formatting aside. */
export async function lineDiffOf({ git, isHidden }: Code, { from, to }: Range): Promise<LineDiff> {
  const files = (await changedFiles(git, from, to)).filter(({ path }) => !isHidden(path));
  return textReader({ read: (blobs) => readBlobs(git, blobs), close() {} }).compare(files);
}

/** The corrected code, or where there is none, the code that was objected to. */
export async function codeOfProof(code: Code, { before, after }: Proof): Promise<CitedCode[]> {
  const corrected = after ? await codeWrittenIn(code, { from: before.to, to: after }) : [];
  if (corrected.length > 0) return corrected;
  return (await codeWrittenIn(code, before)).map((place) => ({ ...place, faulty: true }));
}

/** Where lines were only taken out, it gives the line that now stands there. */
export async function codeWrittenIn(code: Code, range: Range): Promise<CitedCode[]> {
  const { added, removed, replaced, pairing } = await lineDiffOf(code, range);
  const standing = (line: Line | undefined) => line && pairing.ofOld.get(line)?.after.first;
  const besideGaps = stretchesOf(removed.filter((line) => !replaced.has(line))).flatMap((gone) => {
    const beside = [standing(gone.at(-1)?.next), standing(gone[0]?.previous)].find((line) => line?.hasName);
    return beside ? [[beside]] : [];
  });
  return [...stretchesOf(added), ...besideGaps].flatMap(([first, ...rest]) => {
    if (!first) return [];
    const endLine = (rest.at(-1) ?? first).row + 1;
    return { commit: range.to, file: first.text.path, startLine: first.row + 1, endLine };
  });
}

interface Hints {
  /** The lesson's. */
  paths: string[];
  /** Of the comment that taught it. */
  place?: Remark['place'];
  /** The run's files, where a commit changes others too. */
  focus?: string[];
}

/** The few places of a change that one lesson is most likely about. */
export function chooseCode(all: CitedCode[], { paths, place, focus = [] }: Hints): CitedCode[] {
  if (place) {
    const { commit, file, endLine = 1, startLine = endLine } = place;
    const distance = (one: CitedCode) => Math.max(one.startLine - endLine, startLine - one.endLine, 0);
    const [nearest] = all.filter((one) => one.file === file && !one.faulty).sort((a, b) => distance(a) - distance(b));
    if (nearest) return [nearest];
    if (commit) return [{ commit, file, startLine, endLine, faulty: true }];
  }
  const isInPaths = globsMatcher(paths);
  const within = all.filter(({ file }) => isInPaths(file));
  const focusedFirst = (a: CitedCode, b: CitedCode) => Number(focus.includes(b.file)) - Number(focus.includes(a.file));
  return (within.length > 0 ? within : all).toSorted(focusedFirst).slice(0, MOST_CITED);
}
