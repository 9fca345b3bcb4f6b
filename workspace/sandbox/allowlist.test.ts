import { expect, it } from 'vitest';
import { HIDES_NOTHING } from '../paths.ts';
import { isAllowed } from './allowlist.ts';

const ALLOWLIST = { lines: ['npm test', 'make a && make b'], prefixes: ['npx tsc'], isHidden: HIDES_NOTHING };

it.each([
  'ls -la src',
  "grep -rn 'a | b' src | head -n 5",
  'git diff HEAD~1 -- "my file.ts"',
  'npm test 2>&1 | tail -20',
  'make a && make b',
  'npx tsc --noEmit -p tsconfig.json; echo done',
  'cat a.txt 2>/dev/null || true',
])('`%s` needs no approval', (line) => {
  expect(isAllowed(line, ALLOWLIST)).toBe(true);
});

it.each([
  'rm -rf src',
  'ls; rm a',
  'ls\nrm a',
  'ls & rm a',
  'echo $(rm a)',
  'echo "`rm a`"',
  'echo a > b',
  'echo a >/dev/null/../b',
  'cat < b',
  'cat /etc/passwd',
  'cat src/../../a',
  "cat '..'/a",
  'cat ~/a',
  'cat *',
  'cat .git/config',
  'PATH=. ls',
  './ls',
  'git -c core.pager=x log',
  'git diff --output=a',
  'git push',
  'diff --from-file=/etc/passwd a',
  'npm test --script-shell=x',
  'make a',
  'npx tscx',
  'constructor',
  "echo 'open",
])('`%s` does', (line) => {
  expect(isAllowed(line, ALLOWLIST)).toBe(false);
});

it('a command that could print a hidden file needs approval', () => {
  const allowlist = { ...ALLOWLIST, isHidden: (file) => file === 'key.pem' };
  const lines = ['cat a.ts', 'ls .', 'cat ./key.pem', 'grep -r BEGIN .', 'git show HEAD'];
  expect(lines.filter((line) => isAllowed(line, allowlist))).toEqual(['cat a.ts', 'ls .']);
});
