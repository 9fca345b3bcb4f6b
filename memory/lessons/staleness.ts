// Whether the code that a lesson is about is still on the target.
import { parse } from 'node:path';
import { onceEach } from '../../config/once-each.ts';
import { type Line, type Text, toText } from '../../rewards/outcomes/lines/text.ts';
import { isName } from '../../rewards/outcomes/lines/tokens.ts';
import type { Citation, CitedCode, StoredLesson } from '../../shapes/learning/lesson.ts';
import type { LessonTable } from '../../store/tables/lessons/lessons.ts';
import type { RunTable } from '../../store/tables/runs.ts';
import { type Git, splitRecords } from '../../workspace/git/git.ts';
import { isAncestor, resolveCommit } from '../../workspace/git/refs.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { readTexts } from '../../workspace/git/trees.ts';

/** Code is still there while one file has this share of its lines. */
const ENOUGH_LINES = 0.5;
/** In its own file, a line that keeps this share of its names has been edited, and is not gone. */
const ENOUGH_NAMES = 0.6;
const NAMES_SEARCHED = 3;
const MOST_FILES = 100;
const LARGEST_FILE = 1_000_000;

interface Tables {
  lessons: Pick<LessonTable, 'active' | 'amend'>;
  runs: Pick<RunTable, 'get'>;
}

/** Marks the lessons whose code has all left the target, and unmarks those whose code is back. Gives how many are newly stale. */
export async function markStale(
  { lessons, runs }: Tables,
  repository: Repository,
  { target, signal }: { target: string; signal: AbortSignal },
): Promise<number> {
  const { git } = repository;
  const tip = await resolveCommit(git, target);
  const read = textsOnce(git);
  // A squash or a rebase brings a run's code without its commit.
  const wasMerged = async ({ commit }: CitedCode, { runId }: Citation) =>
    (await isAncestor(git, commit, tip)) || (runId !== undefined && (await runs.get(runId)).outcome.landed);

  async function isStale({ citations, stale }: StoredLesson): Promise<boolean> {
    let isAnyGone = false;
    for (const citation of citations) {
      // That the code which was objected to goes is just what the lesson asks for.
      for (const code of citation.code.filter(({ faulty }) => !faulty)) {
        const isThere = await isOnTarget(code, { git, tip, read });
        if (isThere === undefined) continue;
        if (isThere || !(stale || (await wasMerged(code, citation)))) return false;
        isAnyGone = true;
      }
    }
    return isAnyGone;
  }

  let marked = 0;
  for (const lesson of await lessons.active(repository.id)) {
    signal.throwIfAborted();
    const stale = await isStale(lesson);
    if (stale === lesson.stale) continue;
    await lessons.amend(lesson.id, { stale });
    if (stale) marked++;
  }
  return marked;
}

interface Target {
  git: Git;
  tip: string;
  read: ReturnType<typeof textsOnce>;
}

/** Undefined when there is no telling: git has lost the commit, or the lines could be anyone's. */
async function isOnTarget({ commit, file, startLine, endLine }: CitedCode, { git, tip, read }: Target) {
  const [cited] = await read(commit, [file]);
  const lines = cited?.lines.filter(({ row, hasName }) => hasName && row >= startLine - 1 && row < endLine) ?? [];
  if (lines.length === 0) return undefined;
  const hasEnough = (has: (line: Line) => boolean) => lines.filter(has).length >= ENOUGH_LINES * lines.length;
  const holds = ({ stream }: Text, { key }: Line) => stream.startsWith(key) || stream.includes(` ${key}`);
  const holdsEdited = (text: Text) => hasEnough((line) => holds(text, line) || text.lines.some(likenessTo(line)));

  const [own] = await read(tip, [file]);
  if (own && holdsEdited(own)) return true;

  const longest = [...new Set(lines.flatMap(namesIn))].sort((a, b) => b.length - a.length).slice(0, NAMES_SEARCHED);
  const others = await read(tip, await filesWith(git, tip, longest));
  // A file that has moved, or gone from .js to .ts, may have been edited on the way.
  const isHeir = ({ path }: Text) => !own && parse(path).name === parse(file).name;
  return others.some((text) => (isHeir(text) ? holdsEdited(text) : hasEnough((line) => holds(text, line))));
}

/** The words of a comment are marked as such. */
const namesIn = onceEach(({ key }: Line): string[] => key.replaceAll('\u0001', '').split(' ').filter(isName));

function likenessTo(line: Line): (other: Line) => boolean {
  const names = namesIn(line);
  return (other) => {
    const theirs = namesIn(other);
    return names.filter((name) => theirs.includes(name)).length >= ENOUGH_NAMES * Math.max(names.length, theirs.length);
  };
}

/** Those that have all the words come first, then those that have any. */
async function filesWith(git: Git, tip: string, words: string[]): Promise<string[]> {
  const patterns = words.flatMap((word) => ['-e', word]);
  const search = async (...options: string[]) =>
    splitRecords(
      (await git.probe(['grep', '-l', '-z', '-I', '-F', '--no-textconv', ...options, ...patterns, tip, '--'])) ?? '',
    );
  const found = new Set([...(await search('--all-match')), ...(await search())]);
  return [...found].slice(0, MOST_FILES).map((name) => name.slice(tip.length + 1));
}

/** Reads those of the files that a commit has. Many lessons ask for the same few, so it keeps the latest. */
function textsOnce(git: Git) {
  const known = new Map<string, Text | undefined>();
  return async (tree: string, paths: string[]): Promise<Text[]> => {
    if (known.size > 2 * MOST_FILES) known.clear();
    const unread = paths.filter((path) => !known.has(`${tree}:${path}`));
    const contents = await readTexts(
      git,
      unread.map((path) => ({ tree, path })),
    );
    for (const path of unread) {
      const content = contents.get(path);
      const isReadable = content !== undefined && content.length <= LARGEST_FILE;
      known.set(`${tree}:${path}`, isReadable ? toText({ path, blob: '' }, content) : undefined);
    }
    return paths.flatMap((path) => known.get(`${tree}:${path}`) ?? []);
  };
}
