import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export function save(root: string, files: Record<string, string>): void {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), content);
  }
}

/** Commits all that is in `root`, which becomes a repository if it is none, and gives the commit. */
export function commitAll(root: string): string {
  const author = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid'];
  const git = (...args: string[]) => execFileSync('git', ['-C', root, ...author, ...args], { encoding: 'utf8' });
  execFileSync('git', ['init', '--quiet', root]);
  git('add', '--all');
  git('commit', '--quiet', '--allow-empty', '-m', 'Change');
  return git('rev-parse', 'HEAD').trim();
}
