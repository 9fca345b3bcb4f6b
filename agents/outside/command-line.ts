// The prompt reaches a command as data: in a file, on its input, or as one argument. It is never part of a script.
import { Problem } from '../../config/problem.ts';

/** A line for the shell, or a program and its arguments. */
export type Command = string | string[];

export interface Filling {
  prompt: string;
  promptFile: string;
  /** Takes the place of the program as it is written. */
  program?: string;
}

export const PROMPT_FILE = 'BURNISH_PROMPT_FILE';

const PLACEHOLDER = /\{prompt(File)?\}/g;
/** What the shell takes as one piece, and the placeholders between those pieces. */
const PIECE = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|\{prompt(?:File)?\}/gs;
const FIRST_WORD = /^((?:\w+=[^\s'"]* +)*)([\w./~@+-]+)(?=\s|$)/;
/** Linux takes no argument over 128 KiB. */
const LONGEST_ARGUMENT = 120_000;

/** A script for `sh -c`, and its arguments from `$1` on. A command with no placeholder gets the prompt as its input. */
export function scriptFor(command: Command, { prompt, promptFile, program }: Filling) {
  const hasPlaceholder = [command].flat().some((text) => text.search(PLACEHOLDER) >= 0);
  const input = hasPlaceholder ? '' : `exec <"$${PROMPT_FILE}"; `;
  const argument =
    Buffer.byteLength(prompt) <= LONGEST_ARGUMENT
      ? prompt.replaceAll('\0', '')
      : `Your task is too long for a command line. Read all of ${promptFile}, and do what it says.`;

  if (typeof command === 'string') {
    const line = program ? command.replace(FIRST_WORD, (_, assignments) => `${assignments}"$2"`) : command;
    return { script: input + line.replace(PIECE, asReference), args: [hasPlaceholder ? argument : '', program ?? ''] };
  }
  const [written = '', ...rest] = command;
  const filled = rest.map((text) => text.replace(PLACEHOLDER, (_, isFile) => (isFile ? promptFile : argument)));
  return { script: `${input}exec "$@"`, args: [program ?? written, ...filled] };
}

function asReference(piece: string): string {
  const [, prompt] = /^['"]?(\{prompt\})['"]?$/.exec(piece) ?? [];
  if (prompt) return '"$1"';
  const file = `\${${PROMPT_FILE}}`;
  if (piece.startsWith('"')) return piece.replaceAll('{promptFile}', () => file);
  return piece.replaceAll('{promptFile}', () => (piece.startsWith("'") ? `'"${file}"'` : `"${file}"`));
}

/** A longer text around `{prompt}` may be the script of an inner shell, which would then run the prompt's words. */
export function requirePromptAlone(command: Command): void {
  const isEmbedded =
    typeof command === 'string'
      ? (command.match(PIECE) ?? []).some(
          (piece) => !/^['"]?\{prompt\}['"]?$/.test(piece) && piece.includes('{prompt}'),
        )
      : command.some((text) => !/^(-[\w-]+=)?\{prompt\}$/.test(text) && text.includes('{prompt}'));
  if (!isEmbedded) return;
  throw new Problem(
    'invalid',
    `In the Coder's command, {prompt} must be a whole argument, or follow --flag=. Within longer text, read the file $${PROMPT_FILE}.`,
  );
}

/** Undefined for a line that starts with more than a plain word. */
export function programOf(command: Command): string | undefined {
  return typeof command === 'string' ? FIRST_WORD.exec(command)?.[2] : command[0];
}

/** The arguments, or near enough for finding the files among them. */
export function wordsOf(command: Command): string[] {
  if (typeof command !== 'string') return command;
  return (command.match(/'[^']*'|"[^"]*"|[^\s'"=|;&<>()]+/g) ?? []).map((word) => word.replace(/^['"]|['"]$/g, ''));
}
