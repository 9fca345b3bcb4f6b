import { expect, test } from 'vitest';
import { setUpServer, totals } from './support/burnish.ts';
import { approve, call, finish, learn, together, write } from './support/model.ts';
import { attempts, CHECKS, PROFILE, SLUGIFY } from './support/sample.ts';

const LESSON = 'Log through the logger, never to the console';
const LOGGING = `${PROFILE}console.log('loaded');\n`;
const slip = together(write('src/profile.js', LOGGING), finish());

async function guarded(options) {
  const world = await setUpServer(options);
  const added = await world.cli(
    'lessons',
    'add',
    LESSON,
    '--pattern',
    'console.log($$$)',
    '--language',
    'js',
    '--json',
  );
  return { ...world, lessonId: added.json.id };
}

test('a broken guard blocks an approved attempt and costs the reward for lint, and the Coder is told where', async () => {
  const { api, model, cli, lessonId } = await guarded({ script: { coder: [slip, attempts.clean] } });
  const run = await api.run();

  expect(totals(run)).toEqual([1.5, 1.7]);
  expect(run.attempts).toMatchObject([
    { accepted: false, violations: [{ lessonId, file: 'src/profile.js', line: 4, text: LESSON }] },
    { accepted: true, violations: [] },
  ]);
  expect(model.requests.reviewer[0].last).toContain(`G1: ${LESSON}\n- src/profile.js:4: console.log('loaded');`);
  expect(model.requests.coder[1].last).toContain(`${LESSON}\n- src/profile.js:4`);
  expect((await cli('show', run.id)).stdout).toContain(`guard ${lessonId}: src/profile.js:4: ${LESSON}`);
});

test('the Reviewer dismisses one place with a reason, and the others stand', async () => {
  const twice = together(write('src/profile.js', `${LOGGING}console.log('debug');\n`), finish());
  const dismissal = (id) => approve({ dismiss: [{ id, reason: 'The request asks for it' }] });
  const reviewer = [dismissal('G3'), dismissal('G1'), dismissal('g1')];
  const { api, model } = await guarded({ script: { coder: [twice, slip], reviewer } });
  const run = await api.run();

  expect(model.requests.reviewer[1].last).toContain('The ids that you can dismiss: G1, G2.');
  expect(totals(run)).toEqual([1.5, 1.7]);
  const dismissedViolations = [{ violation: { line: 4 }, reason: 'The request asks for it' }];
  expect(run.attempts).toMatchObject([
    { accepted: false, violations: [{ line: 5 }], review: { dismissedViolations } },
    { accepted: true, violations: [], review: { dismissedViolations } },
  ]);
});

test('of many places, the Reviewer rules on the guard as a whole', async () => {
  const many = Array.from({ length: 40 }, (_, index) => `console.log(${index});\n`).join('');
  const coder = [together(write('src/print.js', many), finish())];
  const reviewer = [approve({ dismiss: [{ id: 'G1', reason: 'This script prints' }] })];
  const { api, model } = await guarded({ script: { coder, reviewer } });
  const [attempt] = (await api.run()).attempts;

  expect(model.requests.reviewer[0].last).not.toContain('G2');
  expect(attempt.accepted).toBe(true);
  expect(attempt.review.dismissedViolations).toHaveLength(40);
});

test('old lines break no guard, and a failing attempt hears of its new ones with its other faults', async () => {
  const files = { 'src/slug.js': `${SLUGIFY}console.log('old');\n` };
  const editing = write('src/slug.js', `// Slugs\n${files['src/slug.js']}`);
  const failing = together(editing, write('src/profile.js', `${LOGGING}// TODO\n`), finish());
  const { api, model } = await guarded({ files, script: { coder: [failing, attempts.clean] } });
  const run = await api.run();

  expect(run.attempts.map(({ violations }) => violations.map(({ file }) => file))).toEqual([['src/profile.js'], []]);
  expect(model.requests.coder[1].last).toMatch(/## Failed checks.*## Broken guards/s);
});

test('the Reviewer is shown a correction that shares no word with the request, and can name it', async () => {
  const { api, model, cli } = await setUpServer({ script: { coder: [slip, attempts.clean] } });
  const lessonId = (await cli('lessons', 'add', 'Modules do nothing when imported', '--json')).json.id;
  const comment = { file: 'src/profile.js', line: 4, text: 'Take this out' };
  const comments = [
    { ...comment, lessonId },
    { ...comment, lessonId: 'invented' },
  ];
  model.scripts.reviewer.push(call('submit_review', { approved: false, comments }));
  const run = await api.run();

  expect(model.requests.reviewer[0].last).toContain(`[${lessonId}] Modules do nothing when imported`);
  expect(run.attempts[0].review.comments).toEqual([{ ...comment, lessonId }, comment]);
});

test('a scored diff pays for a broken guard, and so does a commit until someone merges it', async () => {
  const checks = { ...CHECKS, test: 'node --test test/*.test.js' };
  const { api, repo, cli } = await guarded({ settings: { checks } });
  repo.git('checkout', '--quiet', '-b', 'topic');
  const commit = repo.commit({ 'src/profile.js': LOGGING });
  repo.git('branch', '--force', 'main', 'HEAD~');
  const content = "import { test } from 'node:test';\nimport '../src/profile.js';\ntest('loads', () => {});\n";
  const acceptance = [{ path: 'test/profile.test.js', content }];
  const diff = `${repo.git('diff', 'main', 'topic', '--', 'src')}\n`;

  const { body } = await api.post('/v1/score', { acceptance, base: 'main', diff });
  expect(body).toMatchObject({ solved: true, reward: 0.75, violations: [{ line: 4 }] });

  const scored = async () => (await cli('score', commit, '--json')).json.commits;
  repo.save({
    'burnish.json': JSON.stringify({ ...JSON.parse(repo.git('show', 'HEAD:burnish.json')), target: 'main' }),
  });
  expect(await scored()).toMatchObject([{ accepted: false, violations: [{ line: 4 }], reward: { lintClean: 0 } }]);
  repo.git('branch', '--force', 'main', 'topic');
  expect(await scored()).toMatchObject([{ accepted: true, violations: [] }]);
});

test('one correction in a follow-up stops the same slip in another request', async () => {
  const files = { 'src/messages.py': 'def _(text):\n    return text\n' };
  const raising = (file, message) =>
    together(write(file, `def check(low, high):\n    raise ValueError(${message})\n`), finish());
  const text = 'Never use f-strings for messages that a user can see. Wrap them in _()';
  const rule = { kind: 'string', regex: '^f', inside: { kind: 'raise_statement', stopBy: 'end' } };
  const { api, model } = await setUpServer({
    files,
    script: {
      coder: [
        raising('src/choice.py', 'f"{low} is no choice"'),
        raising('src/choice.py', '_("{low} is no choice").format(low=low)'),
        raising('src/ranges.py', 'f"{low} is over {high}"'),
        raising('src/ranges.py', '_("The bounds are swapped")'),
      ],
      memory: [learn(), learn({ text, guard: { language: 'python', rule } })],
    },
  });
  const first = await api.run({ prompt: 'Refuse an unknown choice' });
  await api.reply(first.id, 'We never use f-strings for messages that a user can see. Wrap them in _()');
  const second = await api.run({
    prompt: 'IntRange should raise straight away if min is greater than max, and say why',
  });

  expect(model.requests.coder[2].text).toContain(text);
  expect(model.requests.reviewer.at(-1).text).toContain(text);
  expect(second.attempts).toMatchObject([
    { accepted: false, violations: [{ file: 'src/ranges.py', line: 2, text }] },
    { accepted: true },
  ]);
});

test('a guard that cannot run on a file is reported in a run, to the Reviewer and by review', async () => {
  const { api, model, cli } = await setUpServer({ script: { coder: [slip] } });
  const guard = {
    language: 'js',
    rule: { kind: 'identifier', matches: 'x' },
    utils: { x: { inside: { has: { matches: 'x' } } } },
  };
  const lessonId = (await api.post('/v1/lessons', { text: 'Endless', guard })).body.id;
  const run = await api.run();

  const told = `Guard ${lessonId} ("Endless") could not run on src/profile.js. It crashed`;
  expect(await api.events(run.id)).toContainEqual(
    expect.objectContaining({ type: 'warning', text: expect.stringContaining(told) }),
  );
  expect(model.requests.reviewer[0].last).toContain(told);

  const review = (...options) => cli('review', '--base', 'main', '--head', run.branch, ...options);
  expect((await review()).stdout).toContain(told);
  expect((await review('--json')).json.skippedGuards).toMatchObject([{ lessonId, file: 'src/profile.js' }]);
  expect(JSON.parse((await review('--format', 'sarif')).stdout).runs[0].invocations).toMatchObject([
    { toolExecutionNotifications: [{ level: 'warning', message: { text: expect.stringContaining(lessonId) } }] },
  ]);
});
