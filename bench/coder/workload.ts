// What the scripted Coder does: it searches for a name, reads, and edits, in a clone of a real repository.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../support.ts';

export type Action =
  | { kind: 'read'; file: string }
  | { kind: 'grep'; query: string }
  | { kind: 'edit'; file: string; old: string; new: string };

export const KINDS = ['read', 'grep', 'edit'] as const;
/** Half reads, a quarter searches, a quarter edits. */
const ROUND = ['grep', 'read', 'read', 'edit'] as const;
const SOURCE = /\.(ts|js|py|go|rs|java)$/;
/** A prime, so that consecutive steps are spread over the whole repository. */
const STRIDE = 37;

export function cloneOf(repository: string): string {
  const clone = path.join(scratchFolder(), 'repo');
  execFileSync('git', ['clone', '--quiet', repository, clone], { stdio: 'pipe' });
  execFileSync('git', ['-C', clone, 'checkout', '--quiet', '-B', 'main']);
  execFileSync('git', ['-C', clone, 'remote', 'remove', 'origin']);
  return clone;
}

/** No two actions are the same, and each edit is of a file that was just read. */
export function actionsIn(repo: string, count: number): Action[] {
  const files = execFileSync('git', ['-C', repo, 'ls-files'], { encoding: 'utf8' })
    .split('\n')
    .filter((file) => SOURCE.test(file) && !/test/i.test(file))
    .flatMap((file) => {
      const text = readFileSync(path.join(repo, file), 'utf8');
      const definitions = [...text.matchAll(/^.*\b(?:function|def|func|fn|class) (\w{5,}).*$/gm)];
      const [line, name] = definitions.find(([match]) => text.split(match).length === 2) ?? [];
      return line && name ? [{ file, line, name }] : [];
    });
  const rounds = Math.ceil(count / ROUND.length);
  if (files.length < 2 * rounds) throw new Error(`${count} steps need a repository of ${2 * rounds} source files.`);

  const take = (round: number) => files.splice((round * STRIDE) % files.length, 1);
  const actions = Array.from({ length: rounds }, (_, round): Action[] =>
    take(round).flatMap(({ file, line, name }): Action[] => [
      { kind: 'grep', query: `\\b${name}\\b` },
      ...take(round).map((other): Action => ({ kind: 'read', file: other.file })),
      { kind: 'read', file },
      {
        kind: 'edit',
        file,
        old: line,
        new: `${file.endsWith('.py') ? '#' : '//'} Looked over in round ${round}.\n${line}`,
      },
    ]),
  );
  return actions.flat().slice(0, count);
}
