// parse-diff reads hunks well, but loses renames and binary files, and garbles names with quotes or spaces.

export interface FileHeader {
  path: string;
  /** The name that a renamed or copied file came from. */
  source?: string;
  change: 'new' | 'deleted' | 'renamed' | 'copied' | 'changed';
  isBinary: boolean;
  modes?: { before: string; after: string };
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Reads the lines that git writes before a file's first hunk. */
export function readHeader(lines: string[]): FileHeader {
  const field = (name: string) => lines.find((line) => line.startsWith(name))?.slice(name.length);
  const source = field('rename from ') ?? field('copy from ');
  const target = field('rename to ') ?? field('copy to ');
  const [before, after] = [field('old mode '), field('new mode ')];

  return {
    path: target ? unquote(target) : repeatedName(field('diff --git ') ?? ''),
    source: source && unquote(source),
    change: CHANGES.find(([name]) => field(name) !== undefined)?.[1] ?? 'changed',
    isBinary: (field('GIT binary patch') ?? field('Binary files ')) !== undefined,
    modes: before && after ? { before, after } : undefined,
  };
}

const CHANGES: [string, FileHeader['change']][] = [
  ['new file mode ', 'new'],
  ['deleted file mode ', 'deleted'],
  ['rename from ', 'renamed'],
  ['copy from ', 'copied'],
];

/** A name may have spaces, so only its length tells where "a/NAME" ends and "b/NAME" begins. */
function repeatedName(names: string): string {
  return unquote(names.slice(0, (names.length - 1) / 2)).slice('a/'.length);
}

/** Git puts an unusual name in C's quotes, with each byte beyond ASCII in octal. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octals: string | undefined, letter: string) =>
      octals ? decodeOctals(octals) : (ESCAPES[letter] ?? letter),
    );
}

function decodeOctals(octals: string): string {
  const bytes = Uint8Array.from(octals.split('\\').slice(1), (octal) => Number.parseInt(octal, 8));
  return new TextDecoder().decode(bytes);
}
