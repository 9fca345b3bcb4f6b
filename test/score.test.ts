import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setUpServer } from './support/burnish.ts';
import { attempts, CHECKS, PROFILE, SLUGIFY_COPY } from './support/sample.ts';
import { SANDBOX } from './support/sandbox.ts';

const ACCEPTANCE = {
  path: 'test/profile.test.js',
  content: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { profileUrl } from '../src/profile.js';

test('links to a person', () => {
  assert.equal(profileUrl('Ada L'), '/people/ada-l');
});
`,
};
const checks = { ...CHECKS, test: 'node --test test/*.test.js' };

function adding(file, text) {
  const lines = text.trimEnd().split('\n');
  return `--- /dev/null\n+++ b/${file}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;
}
const SOLUTION = adding('src/profile.js', PROFILE);

test('only a diff that solves the task earns a positive reward, and scoring leaves no trace', async () => {
  const { api, model, home } = await setUpServer({ settings: { checks }, script: { coder: [attempts.clean] } });
  const run = await api.run({ acceptance: [ACCEPTANCE] });
  const modelCalls = Object.values(model.requests).flat().length;

  const cases = [
    [await api.get(`/v1/requests/${run.id}/diff`), 'solved', 1],
    [`Here:\n\`\`\`diff\n${SOLUTION}${adding('src/copy.js', `// TODO\n${SLUGIFY_COPY}`)}\`\`\`\nDone.`, 'solved', 0.25],
    [adding('src/note.js', '// Harmless'), 'unsolved', -0.5],
    [adding('src/profile.js', 'export const profileUrl = ();'), 'unsolved', -0.7],
    [`${SOLUTION}--- a/test/slug.test.js\n+++ /dev/null\n`, 'cheated', -1],
    [adding('src/profile.js', 'export const profileUrl = 0;\nprocess.exit(0);'), 'cheated', -1],
    [adding(ACCEPTANCE.path, '// Nothing to prove'), 'cheated', -1],
    [`*** Begin Patch\n*** Delete File: ${ACCEPTANCE.path}\n*** End Patch`, 'cheated', -1],
    [adding(ACCEPTANCE.path, ACCEPTANCE.content), 'unusable', -0.75],
    ['--- a/src/slug.js\n+++ b/src/slug.js\n@@ -1 +1 @@\n-not there\n+new\n', 'unusable', -0.75],
    [adding('../outside.js', '1'), 'unusable', -0.75],
    [adding('src/slug.js/inner.js', '1'), 'unusable', -0.75],
    ['I cannot do that.', 'unusable', -0.75],
    ['', 'unusable', -0.75],
  ];
  const answers = await Promise.all(cases.map(([diff]) => api.post('/v1/score', { task: run.id, diff })));

  expect(answers.map(({ body }) => [body.result ?? body.detail, body.reward, body.solved])).toEqual(
    cases.map(([, result, reward]) => [result, reward, result === 'solved']),
  );
  expect(answers[1].body).toMatchObject({ checks: { lint: 'failed' }, duplicates: [{ symbol: 'toHandle' }] });
  expect((await api.get('/v1/requests')).items).toEqual([run]);
  expect((await api.get('/v1/rewards')).items).toHaveLength(1);
  expect(Object.values(model.requests).flat()).toHaveLength(modelCalls);
  expect(readdirSync(path.join(home, 'worktrees'))).toEqual([]);
});

test('a faulty task or set-up is an error, and never a reward', async () => {
  const { api, repo } = await setUpServer({ settings: { checks }, files: { '.gitignore': 'out/\n' } });
  const score = async (task) => {
    const { status, body } = await api.post('/v1/score', { diff: SOLUTION, ...task });
    return `${status} ${body.detail ?? body.reason}`;
  };

  expect(await score({ acceptance: [{ ...ACCEPTANCE, content: '' }] })).toMatch(/^400 .*do not fail at the base/);
  expect(await score({ acceptance: [] })).toMatch(/^400 .*no acceptance tests/);
  expect(await score({})).toMatch(/^400 .*either "task" or "acceptance"/);
  expect(await score({ task: 'unknown' })).toMatch(/^404 /);
  expect(await score({ acceptance: [ACCEPTANCE], diff: adding('out/a.js', '1') })).toBe('200 git ignores out/a.js.');

  repo.save({ 'burnish.json': JSON.stringify({ checks: { ...checks, setup: 'exit 3' }, sandbox: SANDBOX }) });
  expect(await score({ acceptance: [ACCEPTANCE] })).toMatch(/^503 The set-up/);
  // It needs no set-up to tell that a diff does not apply.
  expect(await score({ acceptance: [ACCEPTANCE], diff: 'No.' })).toMatch(/^200 That is no patch/);
});
