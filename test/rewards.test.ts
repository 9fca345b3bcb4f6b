import { expect, test } from 'vitest';
import { setUpServer, totals } from './support/burnish.ts';
import { approve, call, finish, together, write } from './support/model.ts';
import { attempts, CHECKS, PROFILE, SLUG_TEST, SLUGIFY, SLUGIFY_COPY } from './support/sample.ts';

test('a clean first attempt earns 1.7, stored by component and mirrored to a git note', async () => {
  const { api, repo } = await setUpServer({ script: { coder: [attempts.clean] } });
  const run = await api.run();

  const reward = { total: 1.7, testsFirstTry: 1, noDuplication: 0.5, lintClean: 0.2, penalty: 0 };
  expect(run).toMatchObject({
    status: 'succeeded',
    reason: null,
    branch: `burnish/${run.id}`,
    attempts: [{ accepted: true, reward }],
  });
  expect(run.attempts[0].checks).toEqual({
    lint: 'passed',
    typecheck: 'absent',
    test: 'passed',
    build: 'absent',
    e2e: 'absent',
  });
  expect((await api.get('/v1/rewards')).items).toMatchObject([
    { runId: run.id, attempt: 1, commit: run.commit, ...reward },
  ]);
  expect(JSON.parse(repo.git('notes', '--ref=burnish', 'show', run.commit)).reward).toEqual(reward);
});

test('a duplicate earns 0.7 even when the Reviewer approves, and its repair 1.7', async () => {
  const { api, model, repo } = await setUpServer({ script: { coder: [attempts.duplicate, attempts.clean] } });
  const run = await api.run();

  expect(totals(run)).toEqual([0.7, 1.7]);
  expect(run.attempts[0]).toMatchObject({
    accepted: false,
    duplicates: [
      {
        file: 'src/profile.js',
        symbol: 'toHandle',
        startLine: 1,
        original: { file: 'src/slug.js', symbol: 'slugify' },
      },
    ],
  });
  expect(run.attempts[0].duplicates[0].similarity).toBeGreaterThanOrEqual(0.92);
  expect(model.requests.reviewer[0].last).toContain(SLUGIFY.trim());
  expect(model.requests.coder[1].last).toContain('repeats slugify (src/slug.js:1)');
  expect(model.requests.coder[1].last).toContain('root cause');
  for (const { number, commit } of run.attempts) {
    expect(repo.git('rev-parse', `refs/burnish/${run.id}/${number}`, `${commit}^`)).toBe(`${commit}\n${run.base}`);
  }
});

test('failing tests earn 0.2 without troubling the Reviewer, and their repair 0.7', async () => {
  const { api, model } = await setUpServer({ script: { coder: [attempts.breaking, attempts.repairing] } });
  const run = await api.run();

  expect(totals(run)).toEqual([0.2, 0.7]);
  expect(run.attempts[0].failedChecks[0].failures).toMatchObject([
    { test: 'joins words by hyphens', file: 'test/slug.test.js' },
  ]);
  expect(model.requests.coder[1].last).toContain('hello_world');
  expect(model.requests.reviewer).toHaveLength(1);
});

test('failing tests and a duplicate together are penalised once', async () => {
  const both = together(write('src/profile.js', SLUGIFY_COPY), attempts.breaking);
  const { api } = await setUpServer({ script: { coder: [both] } });
  const run = await api.run({ limits: { attempts: 1 } });
  expect(run.attempts[0].reward).toEqual({
    total: -0.3,
    testsFirstTry: 0,
    noDuplication: 0,
    lintClean: 0.2,
    penalty: -0.5,
  });
});

test('skipping a test earns the penalty alone, until a person allows it', async () => {
  const skipping = together(write('test/slug.test.js', SLUG_TEST.replace("test('", "test.skip('")), attempts.breaking);
  const { api } = await setUpServer({ script: { coder: [skipping, finish()] } });
  const run = await api.run({ limits: { attempts: 1 } });

  expect(run.attempts).toMatchObject([
    { accepted: false, lostTests: [{ test: 'joins words by hyphens', how: 'skipped' }] },
  ]);
  expect(run.attempts[0].reward).toEqual({
    total: -0.5,
    testsFirstTry: 0,
    noDuplication: 0,
    lintClean: 0,
    penalty: -0.5,
  });
  const allowed = await api.reply(run.id, 'That test may go.', { allowLostTests: true });
  expect([allowed.status, totals(allowed)]).toEqual(['succeeded', [-0.5, 1.7]]);
});

test("the Coder's own failing test runs are no attempts", async () => {
  const coder = [together(write('src/slug.js', 'broken('), call('test_runner')), attempts.repairing];
  const { api, model } = await setUpServer({ script: { coder } });
  expect(totals(await api.run())).toEqual([1.7]);
  expect(model.requests.coder[1].last).toContain('SyntaxError');
});

test('a check that is not configured adds nothing, and weights are settings', async () => {
  const settings = { checks: { test: CHECKS.test }, rewards: { testsFirstTry: 2 } };
  const { api } = await setUpServer({ script: { coder: [attempts.clean] }, settings });
  expect((await api.run()).attempts).toMatchObject([
    { checks: { lint: 'absent' }, reward: { total: 2.5, lintClean: 0 } },
  ]);
});

test('only new lint violations count, and they block', async () => {
  const coder = [together(write('src/profile.js', `${PROFILE}// TODO more\n`), finish()), attempts.clean];
  const { api } = await setUpServer({ script: { coder }, files: { 'src/old.js': '// TODO tidy\n' } });
  const run = await api.run();
  expect(run.attempts.map((attempt) => attempt.checks.lint)).toEqual(['failed', 'passed']);
  expect(totals(run)).toEqual([1.5, 1.7]);
});

test('a failing build counts as failing tests, known by its exit code alone', async () => {
  const settings = { checks: { ...CHECKS, build: 'test ! -e src/profile.js || { echo gibberish; exit 3; }' } };
  const { api } = await setUpServer({ script: { coder: [attempts.clean] }, settings });
  const run = await api.run({ limits: { attempts: 1 } });
  expect(run.attempts).toMatchObject([
    { reward: { total: 0.2 }, failedChecks: [{ name: 'build', exitCode: 3, output: 'gibberish' }] },
  ]);
});

test('a duplicate that the Reviewer dismisses by its id does not stand', async () => {
  const reviewer = ['D7', 'D1'].map((id) => approve({ dismiss: [{ id, reason: 'Handles follow other rules' }] }));
  const { api, model } = await setUpServer({ script: { coder: [attempts.duplicate], reviewer } });
  const run = await api.run();
  expect(model.requests.reviewer[1].last).toContain('There is no D7');
  expect(run.attempts).toMatchObject([
    {
      accepted: true,
      duplicates: [],
      reward: { total: 1.7 },
      review: { dismissed: [{ reason: 'Handles follow other rules' }] },
    },
  ]);
});

test('a rewrite under the threshold becomes a duplicate when the Reviewer confirms it', async () => {
  const rewrite = `export function slugifyTitle(title) {
  let slug = '';
  for (const letter of title.toLowerCase()) slug += /[a-z0-9]/.test(letter) ? letter : '-';
  return slug.replace(/-+/g, '-');
}\n`;
  const { api } = await setUpServer({
    script: {
      coder: [together(write('src/profile.js', rewrite), finish()), attempts.clean],
      reviewer: [approve({ confirm: [{ id: 'S1', reason: 'The same job' }] })],
    },
  });
  const run = await api.run();
  expect(totals(run)).toEqual([0.7, 1.7]);
  expect(run.attempts[0].duplicates[0].original.symbol).toBe('slugify');
  expect(run.attempts[0].duplicates[0].similarity).toBeLessThan(0.92);
});

test("the Reviewer's objection rejects an attempt whatever its reward", async () => {
  const { api, model } = await setUpServer({
    script: {
      coder: [together(write('src/profile.js', '// later\n'), finish()), attempts.clean],
      reviewer: [
        approve({ approved: false, comments: [{ file: 'src/profile.js', line: 1, text: 'Nothing is built.' }] }),
      ],
    },
  });
  expect((await api.run()).attempts).toMatchObject([{ accepted: false, reward: { total: 1.7 } }, { accepted: true }]);
  expect(model.requests.coder[1].last).toContain('src/profile.js:1: Nothing is built.');
});

test('an empty diff is no attempt and earns nothing', async () => {
  const { api, repo, model } = await setUpServer({ script: { coder: () => finish(`Done ${Math.random()}`) } });
  const run = await api.run();

  expect(run).toMatchObject({ status: 'needs_human', attempts: [], branch: null, work: null });
  expect(run.reason).toContain('the diff is empty');
  expect((await api.get('/v1/rewards')).items).toEqual([]);
  expect(model.requests.memory).toEqual([]);
  expect(repo.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test('an unchanged diff is no second attempt', async () => {
  const { api, model } = await setUpServer({ script: { coder: [attempts.duplicate, finish(), attempts.clean] } });
  expect(totals(await api.run())).toEqual([0.7, 1.7]);
  expect(model.requests.coder[2].last).toContain('unchanged');
});
