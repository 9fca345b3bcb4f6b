import type { CheckCommands } from '../../config/settings.ts';
import { findProgram } from '../shell/find-program.ts';

const SHELL_WORDS = new Set(['cd', 'command', 'eval', 'exec', 'exit', 'export', 'for', 'if', 'set', 'source', 'while']);

/** The programs that the commands start with and the PATH lacks. One given by a path may be made by the set-up, and is passed over. */
export function missingPrograms(commands: CheckCommands, env: NodeJS.ProcessEnv): string[] {
  const firstWords = Object.values(commands).flatMap(
    (command) => /^(?:\w+=\S* +)*([\w-][\w.-]*)(?: |$)/.exec(command)?.[1] ?? [],
  );
  return [...new Set(firstWords)].filter((word) => !SHELL_WORDS.has(word) && !findProgram(word, env));
}
