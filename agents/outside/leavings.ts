// What another agent leaves in the worktree, and no commit may hold.
import { appendFile, readFile } from 'node:fs/promises';
import type { Range } from '../../workspace/git/diff.ts';
import { leaksOfChange, type Scene } from '../../workspace/leaks.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import type { OutsideAgent } from './agent.ts';

export async function excludeLitter({ excludesFile }: Worktree, { litter }: OutsideAgent): Promise<void> {
  const patterns = `${litter.join('\n')}\n`;
  if (!(await readFile(excludesFile, 'utf8')).includes(patterns)) await appendFile(excludesFile, patterns);
}

/** The names of the agent's keys that a change writes into a file. */
export async function keysWritten(scene: Scene, { given }: OutsideAgent, range: Range): Promise<string[]> {
  const leaked = new Set((await leaksOfChange(scene, range)).map(({ secret }) => secret.value));
  const isLeaked = (value: string) => scene.secrets.find(value).some(({ secret }) => leaked.has(secret.value));
  return Object.entries(given).flatMap(([name, value]) => (isLeaked(value) ? [name] : []));
}
