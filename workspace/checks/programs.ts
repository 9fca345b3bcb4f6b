import { access, constants } from 'node:fs/promises';
import path from 'node:path';
import type { CheckCommands } from '../../config/settings.ts';

const SHELL_WORDS = new Set(['cd', 'command', 'eval', 'exec', 'exit', 'export', 'for', 'if', 'set', 'source', 'while']);

/** The programs that the commands start with and the PATH lacks. One given by a path may be made by the set-up, and is passed over. */
export async function missingPrograms(commands: CheckCommands, env: NodeJS.ProcessEnv): Promise<string[]> {
  const firstWords = Object.values(commands).flatMap(
    (command) => /^(?:\w+=\S* +)*([\w-][\w.-]*)(?: |$)/.exec(command)?.[1] ?? [],
  );
  const folders = (env.PATH ?? '').split(path.delimiter);

  const missing: string[] = [];
  for (const program of new Set(firstWords.filter((word) => !SHELL_WORDS.has(word)))) {
    await Promise.any(folders.map((folder) => access(path.join(folder, program), constants.X_OK))).catch(() =>
      missing.push(program),
    );
  }
  return missing;
}
