// What another agent leaves in the worktree, and no commit may hold.
import { appendFile, readFile } from 'node:fs/promises';
import type { Scrub } from '../../config/secrets/scrub.ts';
import type { Git } from '../../workspace/git/git.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import type { OutsideAgent } from './agent.ts';

export async function excludeLitter({ excludesFile }: Worktree, { litter }: OutsideAgent): Promise<void> {
  const patterns = `${litter.join('\n')}\n`;
  if (!(await readFile(excludesFile, 'utf8')).includes(patterns)) await appendFile(excludesFile, patterns);
}

/** The names of the agent's keys that more lines hold in the tree `to` than in the tree `from`. */
export async function keysWritten(
  { git, scrub }: { git: Git; scrub: Scrub },
  { given }: OutsideAgent,
  { from, to }: { from: string; to: string },
): Promise<string[]> {
  const keys = Object.entries(given).filter(([, value]) => scrub(value) !== value);
  if (keys.length === 0 || from === to) return [];
  const patch = await git.text(['diff-tree', '-r', '--patch', '--text', '--unified=0', '--no-ext-diff', from, to]);
  const linesWith = (sign: string, value: string) =>
    patch.split('\n').filter((line) => line.startsWith(sign) && line.includes(value)).length;
  return keys.filter(([, value]) => linesWith('+', value) > linesWith('-', value)).map(([name]) => name);
}
