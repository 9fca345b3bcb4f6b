import path from 'node:path';
import { HIDES_NOTHING, type IsHidden, isProjectPath } from '../paths.ts';

/** Programs that only read, each with the options that would make it write, run a program or follow links. */
const READERS: Record<string, RegExp | undefined> = {
  cat: undefined,
  cut: undefined,
  diff: undefined,
  echo: undefined,
  false: undefined,
  grep: /^(-\w*[Rf]|--(der|fil|exclude-f))/,
  head: undefined,
  ls: undefined,
  pwd: undefined,
  tail: undefined,
  true: undefined,
  wc: /^--f/,
  'git blame': /^(-S|--(con|ignore-revs))/,
  'git diff': /^--(ou|ext|no-i)/,
  'git log': /^--(ou|ext)/,
  'git ls-files': undefined,
  'git show': /^--(ou|ext)/,
  'git status': undefined,
};
/** These can print a file without naming it. */
const READS_UNNAMED = /^(grep|diff|git (blame|diff|log|show))$/;

/** A word in which the shell expands nothing, an operator between commands, or a redirection that writes no file. */
const TOKEN =
  /^[ \t]*(?:(2>&1|2?> ?\/dev\/null)(?=[ \t;&|]|$)|(&&|\|\||[|;])|((?:[\w@%+=:,./^-]|(?<=\w)~|'[^']*'|"[^"$`\\]*")+)(?=[ \t;&|]|$))/;

export interface Allowlist {
  /** Whole command lines, such as the checks. */
  lines: string[];
  /** The first words of commands that may take any further arguments. */
  prefixes: string[];
  isHidden: IsHidden;
}

/** Whether a command line may run with no sandbox and no approval. What cannot be read for certain may not. */
export function isAllowed(line: string, { lines, prefixes, isHidden }: Allowlist): boolean {
  if (lines.includes(line.trim())) return true;
  const exact = lines.map(commandsIn).flatMap((commands) => (commands?.length === 1 ? commands : []));
  const open = prefixes.flatMap((prefix) => commandsIn(prefix)?.slice(0, 1) ?? []);
  const startsWith = (words: string[], start: string[]) => start.every((word, i) => word === words[i]);

  const mayRun = (words: string[]) =>
    exact.some((allowed) => allowed.length === words.length && startsWith(words, allowed)) ||
    open.some((prefix) => startsWith(words, prefix)) ||
    onlyReads(words, isHidden);
  return commandsIn(line)?.every(mayRun) ?? false;
}

function onlyReads(words: string[], isHidden: IsHidden): boolean {
  const length = words[0] === 'git' ? 2 : 1;
  const program = words.slice(0, length).join(' ');
  if (!Object.hasOwn(READERS, program) || (isHidden !== HIDES_NOTHING && READS_UNNAMED.test(program))) return false;
  return words.slice(length).every((word) => {
    if (word.startsWith('-')) return !READERS[program]?.test(word) && !word.includes('/');
    const file = path.normalize(word);
    return isProjectPath(word) && (/^\.\/?$/.test(file) || !isHidden(file));
  });
}

/** The words of each command in a line; undefined if the line holds anything but the plainest shell. */
function commandsIn(line: string): string[][] | undefined {
  const commands: string[][] = [[]];
  for (let rest = line.trim(); rest !== ''; ) {
    const [token, , operator, word] = TOKEN.exec(rest) ?? [];
    if (!token) return undefined;
    if (operator) commands.push([]);
    if (word) commands.at(-1)?.push(word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
    rest = rest.slice(token.length);
  }
  return commands.every((words) => words.length > 0) ? commands : undefined;
}
