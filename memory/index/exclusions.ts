import type { ContentExclusion } from '../../shapes/code/chunk.ts';
import type { Unchecked } from '../../shapes/code/findings.ts';
import type { Git } from '../../workspace/git/git.ts';
import type { TreeFile } from '../../workspace/git/trees.ts';
import type { IsHidden } from '../../workspace/paths.ts';

type PathExclusion = Extract<Unchecked['reason'], 'hidden' | 'vendored' | 'generated'>;

const VENDORED = /(^|\/)(node_modules|bower_components|_?vendor(ed)?|third[_-]party|site-packages|\.venv|\.yarn)\//i;
const GENERATED = [
  /(^|\/)(dist|__generated__|__snapshots__)\//,
  /\.(min\.(js|css)|(js|css)\.map|pb(\.gw)?\.go|(generated|gen)\.\w+|lock)$|_pb2(_grpc)?\.py$/,
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$/,
];
const ATTRIBUTES = { 'linguist-vendored': 'vendored', 'linguist-generated': 'generated' } as const;

const HEADER_LINES = 25;
const COMMENT = /^\s*(\/\/|\/?\*|#|--|<!--|""")/;
/** What generators write. A comment that merely speaks of generated things must not match. */
const SAYS_GENERATED = [
  /@generated\b/,
  /\b[Gg]enerated\b.*\bDO NOT (EDIT|MODIFY)\b/,
  /^\W*this (file|module) (is|was|has been) (auto-?|automatically )?generated\b/i,
  /^\W*(auto-?|automatically )generated (by|from|file|code)\b/i,
  /^\W*generated (by|from|file)\b.*\bdo not (edit|modify)\b/i,
];
const LONG_LINE = 2000;

/**
 * Which of `files` are not the team's own code, by their paths. As on GitHub, `.gitattributes` has the last word either way.
 * It is read from the user's checkout, so an attempt cannot exempt itself.
 */
export async function excludedPaths(
  git: Git,
  files: TreeFile[],
  isHidden: IsHidden,
): Promise<{ excluded: Map<string, PathExclusion>; handwritten: Set<string> }> {
  const marks = await readAttributes(git, files);
  const excluded = new Map<string, PathExclusion>();
  for (const { path } of files) {
    if (isHidden(path)) excluded.set(path, 'hidden');
    else if (marks.vendored.get(path) ?? VENDORED.test(path)) excluded.set(path, 'vendored');
    else if (marks.generated.get(path) ?? GENERATED.some((pattern) => pattern.test(path)))
      excluded.set(path, 'generated');
  }
  const handwritten = [...marks.generated].filter(([, isGenerated]) => !isGenerated).map(([path]) => path);
  return { excluded, handwritten: new Set(handwritten) };
}

export async function readAttributes(git: Git, files: TreeFile[]) {
  const marks = { vendored: new Map<string, boolean>(), generated: new Map<string, boolean>() };
  const input = files.map((file) => `${file.path}\0`).join('');
  // With --all, git lists only what is set, which is far less than two answers for every file.
  const fields = (await git.text(['check-attr', '--all', '--stdin', '-z'], { input })).split('\0');
  const kinds: Partial<Record<string, keyof typeof marks>> = ATTRIBUTES;
  for (let i = 0; i < fields.length; i += 3) {
    const [path = '', attribute = '', value] = fields.slice(i, i + 3);
    const kind = kinds[attribute];
    if (kind) marks[kind]?.set(path, value === 'set' || value === 'true');
  }
  return marks;
}

/** Whether a program wrote this text, going by its header and the length of its lines. */
export function writtenByProgram(
  lines: string[],
  size: number,
): Extract<ContentExclusion, 'generated' | 'minified'> | undefined {
  const header = lines.slice(0, HEADER_LINES).filter((line) => COMMENT.test(line));
  if (header.some((line) => SAYS_GENERATED.some((pattern) => pattern.test(line.slice(0, 300))))) return 'generated';
  if (size / lines.length > 250 && lines.some(isMinified)) return 'minified';
  return undefined;
}

/** A long line of statements, which a long string such as an inlined image is not. */
function isMinified(line: string): boolean {
  return line.length > LONG_LINE && (line.match(/[;{}]/g)?.length ?? 0) > line.length / 200;
}
