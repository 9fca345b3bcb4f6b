import { execFileSync } from 'node:child_process';
import { save } from '../repository.ts';

export const PRICE = `export function formatPrice(cents) {
  if (!Number.isInteger(cents)) throw new Error('A price is in whole cents');
  const digits = String(Math.abs(cents)).padStart(3, '0');
  const sign = cents < 0 ? '-' : '';
  return sign + digits.slice(0, -2) + '.' + digits.slice(-2);
}
`;

const FILES = {
  'package.json': '{ "type": "module" }\n',
  'CHANGES.md': 'END\n',
  'src/price.js': PRICE,
  'test/price.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatPrice } from '../src/price.js';

test('shows cents after the point', () => {
  assert.equal(formatPrice(1205), '12.05');
});
`,
};

export type Git = (...args: string[]) => string;

/** Makes the repository that every request works on. */
export function createProject(root: string, sandbox: string): Git {
  // The report is not ignored, and must reach no commit even when the check is cut short.
  const checks = { lint: '! grep -rn TODO src', test: 'touch report.txt && node test/price.test.js' };
  save(root, { ...FILES, 'burnish.json': JSON.stringify({ checks, sandbox }) });
  const identity = ['-c', 'user.name=Chaos', '-c', 'user.email=chaos@example.invalid'];
  const git: Git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env: { PATH: process.env.PATH }, encoding: 'utf8' });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Start');
  return git;
}
