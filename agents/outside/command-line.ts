// The prompt reaches a command as data: in a file, on its input, or as one argument. It is never part of a script.
import { Problem } from '../../config/problem.ts';

/** A line for the shell, or a program and its arguments. */
export type Command = string | string[];

export interface Filling {
  prompt: string;
  promptFile: string;
  /** Takes the place of the program as it is written. */
  program?: string;
  /** Likewise for the word that `scriptOf` gives. */
  script?: string;
}

export const PROMPT_FILE = 'BURNISH_PROMPT_FILE';

const PLACEHOLDER = /\{prompt(File)?\}/g;
/** What the shell takes as one piece, and the placeholders between those pieces. */
const PIECE = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|\{prompt(?:File)?\}/gs;
const FIRST_WORD = /^((?:\w+=[^\s'"]* +)*)([\w./~@+-]+)(?=\s|$)/;
const INTERPRETER = /(^|\/)(node|tsx|bun|python[\d.]*|ruby|sh|bash)$/;
const SCRIPT = /^(?!-)[\w./~@+-]+\.([cm]?[jt]s|py|rb|sh)$/;
/** Linux takes no argument over 128 KiB. */
const LONGEST_ARGUMENT = 120_000;

/** A script for `sh -c`, and its arguments from `$1` on. A command with no placeholder gets the prompt as its input. */
export function scriptFor(command: Command, { prompt, promptFile, program, script }: Filling) {
  const hasPlaceholder = [command].flat().some((text) => text.search(PLACEHOLDER) >= 0);
  const input = hasPlaceholder ? '' : `exec <"$${PROMPT_FILE}"; `;
  const argument =
    Buffer.byteLength(prompt) <= LONGEST_ARGUMENT
      ? prompt.replaceAll('\0', '')
      : `Your task is too long for a command line. Read all of ${promptFile}, and do what it says.`;

  if (typeof command === 'string') {
    const [start = '', assignments = '', word = ''] = FIRST_WORD.exec(command) ?? [];
    const rest = command.slice(start.length);
    const line = assignments + (program ? '"$2"' : word) + (script ? rest.replace(/\S+/, () => '"$3"') : rest);
    const args = [hasPlaceholder ? argument : '', program ?? '', script ?? ''];
    return { script: input + line.replace(PIECE, asReference), args };
  }
  const [written = '', ...rest] = command;
  const filled = rest.map((text) => text.replace(PLACEHOLDER, (_, isFile) => (isFile ? promptFile : argument)));
  return { script: `${input}exec "$@"`, args: [program ?? written, ...(script ? filled.with(0, script) : filled)] };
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

/** The `agent.sh` of `sh agent.sh`: a plain path right after an interpreter. */
export function scriptOf(command: Command): string | undefined {
  const [word = ''] =
    typeof command === 'string' ? command.replace(FIRST_WORD, '').trim().split(/\s/) : command.slice(1);
  return INTERPRETER.test(programOf(command) ?? '') && SCRIPT.test(word) ? word : undefined;
}

/** The arguments, or near enough for finding the files among them. */
export function wordsOf(command: Command): string[] {
  if (typeof command !== 'string') return command;
  return (command.match(/'[^']*'|"[^"]*"|[^\s'"=|;&<>()]+/g) ?? []).map((word) => word.replace(/^['"]|['"]$/g, ''));
}
