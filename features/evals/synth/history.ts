// What past commits mean for synthesis: some can be undone, and some wrote code that is another task's answer.
import parseDiff from 'parse-diff';
import type { Project } from '../../../jobs/project.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { toLines } from '../../../workspace/git/quoting.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import { belongsToTests } from '../../../workspace/test-files.ts';
import { taskIdOf } from '../tasks/suite.ts';
import { type Candidate, candidateOf, type SourceSplice } from './candidate.ts';
import { type Reach, reachersAt } from './reach.ts';
import type { Source, SourceFunction } from './sources.ts';

const MOST_COMMITS = 2000;
const MOST_FILES = 3;
const MOST_LINES = 120;
/** A shorter line, such as `return result`, stands in many functions. */
const TELLING_LINE = 16;
const FIXES = /\b(fix(e[sd])?|bug|regression)\b/i;
const TIDIES = /\b(typos?|typ(es?|ing)|lint\w*|mypy|docs?|docstrings?|comments?|format\w*|style|refactor\w*)\b/i;

/** The commits that still revert cleanly, each without its change to tests. Those that came with tests are first. */
export async function revertsIn(
  { repository: { git }, scrub }: Project,
  { head, sources, reach, tasks }: { head: string; sources: Source[]; reach: Reach; tasks: EvalTask[] },
): Promise<Candidate[]> {
  const byPath = new Map(sources.map((source) => [source.path, source]));
  const taken = new Set(tasks.flatMap(({ id, solution }) => [id, solution]));
  const commits = (await likelyFixes(git, head, byPath)).filter(
    (hash) => !taken.has(hash) && !taken.has(taskIdOf(hash)),
  );
  const patches = await patchesOf(git, commits);

  return commits.flatMap((commit) => {
    const splices = (patches.get(commit) ?? []).flatMap(({ to = '', chunks }) => {
      const source = byPath.get(to);
      return source ? chunks.map((chunk) => undo(chunk, source)) : [];
    });
    if (!splices.every((splice) => splice !== undefined)) return [];
    // A secret that the commit took out would come back, and one that it wrote is never shown to the Coder.
    const texts = splices.flatMap(({ source, start, end, text }) => [text, source.text.slice(start, end)]);
    if (texts.some((text) => scrub(text) !== text)) return [];
    const functions = [...new Set(splices.flatMap(functionsUnder))];
    const reachers = new Set(functions.flatMap((one) => [...(reachersAt(reach, one) ?? [])]));
    return reachers.size > 0 ? candidateOf({ kind: 'revert', functions, splices, reachers }) : [];
  });
}

function functionsUnder({ source, start, end }: SourceSplice): SourceFunction[] {
  return source.functions.filter((one) => start < one.end && end > one.start);
}

async function likelyFixes(git: Git, head: string, sources: Map<string, Source>): Promise<string[]> {
  const options = ['--no-merges', '--no-renames', '--no-show-signature', '--no-notes', '--no-textconv', '--numstat'];
  // A partial clone may be unable to read its history, and then gives no reverts.
  const log = await git.probe([
    'log',
    `-${MOST_COMMITS}`,
    '--min-parents=1',
    ...options,
    '--format=%x00%H %s',
    head,
    '--',
  ]);
  const commits = (log ?? '').split('\0').flatMap((record) => {
    const [header = '', ...lines] = record.split('\n');
    const files = lines
      .map((line) => line.split('\t'))
      .map(([added, removed, path = '']) => ({ path, lines: Number(added) + Number(removed) }));
    const code = files.filter(({ path }) => languageOf(path) && !belongsToTests(path));
    const isSmall = code.length <= MOST_FILES && code.reduce((sum, file) => sum + file.lines, 0) <= MOST_LINES;
    const hasTests = files.some(({ path }) => belongsToTests(path));
    if (!isSmall || !code.some(({ path }) => sources.has(path)) || TIDIES.test(header)) return [];
    return hasTests || FIXES.test(header) ? { hash: header.split(' ', 1).join(''), hasTests } : [];
  });
  return commits.sort((a, b) => Number(b.hasTests) - Number(a.hasTests)).map(({ hash }) => hash);
}

/** By commit, through one git process. A line is a commit, and may name after it the one to compare it with. */
async function patchesOf(git: Git, lines: string[]): Promise<Map<string, parseDiff.File[]>> {
  if (lines.length === 0) return new Map();
  const args = [
    'diff-tree',
    '--stdin',
    '-r',
    '--patch',
    '--unified=2',
    '--no-ext-diff',
    '--no-textconv',
    '--format=%x00%H',
  ];
  const records = ((await git.probe(args, { input: toLines(lines) })) ?? '').split('\0');
  return new Map(records.map((record) => [record.split('\n', 1).join(''), parseDiff(record)]));
}

/** Undefined unless the lines that the hunk left, with those around them, stand once in the file. */
function undo({ changes }: parseDiff.Chunk, source: Source): SourceSplice | undefined {
  const textOf = (lines: parseDiff.Change[], without: string) =>
    lines
      .flatMap(({ type, content }) => (type === without || content.startsWith('\\') ? [] : `${content.slice(1)}\n`))
      .join('');
  const after = textOf(changes, 'del');
  const at = source.text.indexOf(after);
  if (at === -1 || source.text.includes(after, at + 1) || (at > 0 && source.text[at - 1] !== '\n')) return undefined;

  const isChanged = ({ type }: parseDiff.Change) => type !== 'normal';
  const first = changes.findIndex(isChanged);
  const changed = changes.slice(first, changes.findLastIndex(isChanged) + 1);
  const start = at + textOf(changes.slice(0, first), 'del').length;
  return { source, start, end: start + textOf(changed, 'del').length, text: textOf(changed, 'add') };
}

/** The functions that hold a line which the solution of one of `tasks` wrote. */
export async function writtenBy(git: Git, tasks: EvalTask[], sources: Source[]): Promise<Set<SourceFunction>> {
  const ranges = tasks.flatMap(({ base, solution }) => (solution ? `${solution} ${base}` : []));
  const files = [...(await patchesOf(git, ranges)).values()].flat().filter(({ to = '' }) => !belongsToTests(to));
  const added = files.flatMap(({ to, chunks }) =>
    chunks.flatMap(({ changes }) =>
      changes.filter(({ type }) => type === 'add').map(({ content }) => ({ to, line: content.slice(1).trim() })),
    ),
  );
  // A long line is known wherever it has been moved to, and a short one only in its file.
  const written = new Set(
    added
      .filter(({ line }) => /\w/.test(line))
      .map(({ to, line }) => (line.length >= TELLING_LINE ? line : `${to} ${line}`)),
  );
  const isWritten = ({ source, start, end }: SourceFunction) =>
    source.text
      .slice(start, end)
      .split('\n')
      .some((line) => written.has(line.trim()) || written.has(`${source.path} ${line.trim()}`));
  return new Set(written.size > 0 ? sources.flatMap(({ functions }) => functions.filter(isWritten)) : []);
}
