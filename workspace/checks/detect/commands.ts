import type { CheckName } from '../../../store/shapes/check.ts';

/** Shell commands, each run by `sh -c` at the root of a fresh worktree. */
export type Commands = Partial<Record<CheckName | 'setup', string>>;

/** Makes any text one word for `sh`, leaving plain words as they are. */
export function shellWord(text: string): string {
  if (/^[\w./:=,+-]+$/.test(text)) return text;
  return `'${text.replaceAll("'", "'\\''")}'`;
}
