import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { folderOf, patternFromRoot } from '../files/names.ts';
import { quotePath, unquotePath } from '../quoting.ts';
import { listFiles, readBlobs } from '../trees.ts';
import { gitOf, type Origin } from './origin.ts';

/** The attributes by which git changes a file's bytes, or starts a program. */
export const ACTING = ['text', 'eol', 'crlf', 'ident', 'working-tree-encoding', 'filter', 'merge'];

/** Plain `text` would convert every line of a file that was committed with CRLF, as soon as one line is edited. */
const RESTATED: Record<string, string> = {
  text: 'text=auto',
  crlf: 'text=auto',
  '-crlf': '-text',
  'crlf=input': 'eol=lf',
};

interface Source {
  folder: string;
  text: string;
  /** The attributes that are taken from it. */
  names: string[];
}

/**
 * The text of an `info/attributes` that outranks every .gitattributes in a worktree: it clears the acting attributes,
 * then sets those of `names` as `commit` has them. The user's own attribute files add only filters.
 */
export async function frozenAttributes(origin: Origin, commit: string, names: string[]): Promise<string> {
  const git = gitOf(origin);
  const files = (await listFiles(git, commit)).filter((file) => path.posix.basename(file.path) === '.gitattributes');
  const blobs = await readBlobs(
    git,
    files.map((file) => file.blob),
  );
  const committed = files
    .map((file) => ({ folder: folderOf(file.path), text: String(blobs.get(file.blob)), names }))
    .sort((a, b) => a.folder.length - b.folder.length);

  const personal = async (file: string): Promise<Source> => ({
    folder: '',
    text: await readFile(path.resolve(origin.folder, file), 'utf8').catch(() => ''),
    names: names.filter((name) => name === 'filter'),
  });
  const local = path.join(origin.commonDir, 'info', 'attributes');
  return flatten([await personal(globalFile(origin)), ...committed, await personal(local)]);
}

export function globalFile({ config }: Origin): string {
  const standard = path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'git', 'attributes');
  return config['core.attributesfile']?.replace(/^~(?=\/)/, homedir()) ?? standard;
}

/** `sources` come weakest first. */
function flatten(sources: Source[]): string {
  const rules = sources.flatMap((source) => parse(source.text).map((rule) => ({ ...source, ...rule })));
  const macros = new Map([['[attr]binary', ['-merge', '-text']]]);
  for (const { folder, pattern, states } of rules) {
    if (folder === '' && pattern.startsWith('[attr]')) macros.set(pattern, states);
  }
  const expand = (state: string, seen: string[] = []): string[] => {
    const parts = seen.includes(state) ? [] : (macros.get(`[attr]${state}`) ?? []);
    return [RESTATED[state] ?? state, ...parts.flatMap((part) => expand(part, [...seen, state]))];
  };

  const lines = rules
    .filter(({ pattern }) => !/^(!|\[attr\])/.test(pattern))
    .map(({ folder, pattern, states, names }) => ({
      pattern: quotePath(patternFromRoot(folder, pattern)),
      states: states
        .flatMap((state) => expand(state))
        .filter((state) => names.includes(state.replace(/^[-!]|=.*/g, ''))),
    }))
    .filter(({ states }) => states.length > 0);

  return [
    // Or a worktree could define a macro with one of these names.
    ...ACTING.map((name) => `[attr]${name}`),
    `* ${ACTING.map((name) => `!${name}`).join(' ')}`,
    // By itself `eol` stands for plain `text`.
    ...lines
      .filter(({ states }) => states.some((state) => state.startsWith('eol=')))
      .map(({ pattern }) => `${pattern} text=auto`),
    ...lines.map(({ pattern, states }) => `${pattern} ${states.join(' ')}`),
    '',
  ].join('\n');
}

function parse(text: string): { pattern: string; states: string[] }[] {
  return text.split('\n').flatMap((line) => {
    const [, pattern, states] = /^("(?:[^"\\]|\\.)*"|[^#\s]\S*)\s+(.+)$/.exec(line.trim()) ?? [];
    return pattern && states ? [{ pattern: unquotePath(pattern), states: states.split(/\s+/) }] : [];
  });
}
