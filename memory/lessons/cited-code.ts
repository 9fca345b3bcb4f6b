// Which lines a lesson is about.
import { textReader } from '../../rewards/outcomes/history/texts.ts';
import type { LineDiff } from '../../rewards/outcomes/lines/compare.ts';
import { type Line, stretchesOf } from '../../rewards/outcomes/lines/text.ts';
import type { CitedCode, StoredLesson } from '../../shapes/learning/lesson.ts';
import type { Remark } from '../../shapes/learning/signal.ts';
import type { Range } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { changedFiles, readBlobs } from '../../workspace/git/trees.ts';
import { globsMatcher } from '../../workspace/globs.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import type { Proof } from '../guards/admission.ts';
import { scoreByWords } from '../recall/shared-words.ts';

interface Code {
  git: Git;
  isHidden: IsHidden;
}

/** A stretch of lines that a change wrote. */
export interface Written {
  code: CitedCode;
  text: string;
}

const MOST_CITED = 5;

/** What a change did to the lines of its visible files, formatting aside. */
async function lineDiffOf({ git, isHidden }: Code, { from, to }: Range): Promise<LineDiff> {
  const files = (await changedFiles(git, from, to)).filter(({ path }) => !isHidden(path));
  return textReader({ read: (blobs) => readBlobs(git, blobs), close() {} }).compare(files);
}

/** Whether a change does more than reformat or move visible code. */
export async function changesCode(code: Code, range: Range): Promise<boolean> {
  const { added, removed } = await lineDiffOf(code, range);
  return added.length + removed.length > 0;
}

/** The corrected code, or where there is none, the code that was objected to. */
export async function codeOfProof(code: Code, { before, after }: Proof): Promise<Written[]> {
  const corrected = after ? await codeWrittenIn(code, { from: before.to, to: after }) : [];
  if (corrected.length > 0) return corrected;
  return (await codeWrittenIn(code, before)).map((one) => ({ ...one, code: { ...one.code, faulty: true } }));
}

/** Where lines were only taken out, it gives the line that now stands there. */
export async function codeWrittenIn(code: Code, range: Range): Promise<Written[]> {
  const { added, removed, replaced, pairing } = await lineDiffOf(code, range);
  const standing = (line: Line | undefined) => line && pairing.ofOld.get(line)?.after.first;
  const besideGaps = stretchesOf(removed.filter((line) => !replaced.has(line))).flatMap((gone) => {
    const beside = [standing(gone.at(-1)?.next), standing(gone[0]?.previous)].find((line) => line?.hasName);
    return beside ? [[beside]] : [];
  });
  return [...stretchesOf(added), ...besideGaps].flatMap(([first, ...rest]) => {
    if (!first) return [];
    const endLine = (rest.at(-1) ?? first).row + 1;
    const code = { commit: range.to, file: first.text.path, startLine: first.row + 1, endLine };
    return { code, text: first.text.rows.slice(first.row, endLine).join('\n') };
  });
}

interface Hints extends Pick<StoredLesson, 'text' | 'paths'> {
  /** Of the comment that taught it. */
  place?: Remark['place'];
  /** The run's files, where a commit changes others too. */
  focus?: string[];
}

/** The few places of a change that one lesson is most likely about. */
export function chooseCode(all: Written[], { text, paths, place, focus = [] }: Hints): CitedCode[] {
  if (place) {
    const { commit, file, endLine = 1, startLine = endLine } = place;
    const distance = (one: CitedCode) => Math.max(one.startLine - endLine, startLine - one.endLine, 0);
    const corrected = all.map(({ code }) => code).filter((one) => one.file === file && !one.faulty);
    const [nearest] = corrected.sort((a, b) => distance(a) - distance(b));
    if (nearest) return [nearest];
    if (commit) return [{ commit, file, startLine, endLine, faulty: true }];
  }
  const isInPaths = globsMatcher(paths);
  const within = all.filter(({ code }) => isInPaths(code.file));
  const candidates = within.length > 0 ? within : all;
  const worded = candidates.map((one) => ({ text: `${one.code.file} ${one.text}`, background: '' }));
  const scores = scoreByWords(worded, text, 0);
  const ranked = candidates.map(({ code }, i) => ({ code, score: scores[i] ?? 0, isFocus: focus.includes(code.file) }));
  return ranked
    .filter(({ score }) => score > 0 || !scores.some(Boolean))
    .sort((a, b) => Number(b.isFocus) - Number(a.isFocus) || b.score - a.score)
    .slice(0, MOST_CITED)
    .map(({ code }) => code);
}
