import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { burnish, setUp, start, totals } from './support/burnish.ts';
import { call, finish, held, write } from './support/model.ts';
import { repository, scratch } from './support/repository.ts';
import { attempts, PROFILE } from './support/sample.ts';
import { SANDBOX, withoutSandbox } from './support/sandbox.ts';

test('the demo needs no key, says that it is scripted, ends with the night, and leaves nothing behind', async () => {
  const temporary = scratch();
  const place = { cwd: scratch(), env: { TMPDIR: temporary, HOME: scratch() } };
  const { code, json, stderr } = await burnish(['demo', '--json'], place);

  expect(code).toBe(0);
  expect(stderr.split('\n')[0]).toContain('come from a script');
  expect(json.runs.map(totals)).toEqual([
    [0.7, 1.7],
    [1.7, 1.7],
    [1.5, 1.7],
  ]);
  expect(json.runs[0].attempts[0].duplicates[0].original.symbol).toBe('roundToCents');
  expect(json.runs[1].recalledLessons).toEqual([json.lessons[0].id]);
  const correction = json.lessons[1];
  expect(correction).toMatchObject({ source: 'correction', runId: json.runs[1].id, guard: { enforced: true } });
  expect(json.runs[2].attempts[0].violations).toMatchObject([{ lessonId: correction.id, file: 'src/split-bill.js' }]);
  expect(json.corrections).toEqual({ given: 1, stopped: 1, repeated: 0 });
  const { night, pairs } = json.nightfall;
  expect(night.jobs.find((job) => job.name === 'outcomes').counts).toMatchObject({ runs: 3, landed: 1 });
  expect(JSON.stringify(night)).not.toContain('has no reply');
  expect(pairs.slice(0, 1)).toMatchObject([
    {
      chosen: [{ content: expect.stringContaining('import { roundToCents }') }],
      rejected: [{ content: expect.stringContaining('function toMoney') }],
    },
  ]);
  expect(readdirSync(temporary).filter((name) => name.startsWith('burnish'))).toEqual([]);
});

test('the live demo uses the configured model', async () => {
  const { cli, model } = await setUp({ script: { coder: [call('ask_user', { question: 'Which currency?' })] } });
  const { code, stdout } = await cli('demo', '--live');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^This demo is live.*Which currency\?/s);
  expect(model.requests.coder[0].last).toContain('calculateShipping');
});

test('run shows progress, and ends with the diffstat, the reward, the cost and a merge command that works', async () => {
  const { cli, repo } = await setUp({ script: { coder: [{ say: '\u001b[2Jhello', ...attempts.clean }] } });
  const { code, stdout, stderr } = await cli('run', 'Add profileUrl');

  expect(code).toBe(0);
  expect(stderr).toMatch(/write_file src\/profile\.js.*test on attempt 1 passed/s);
  expect(stderr).not.toContain('\u001b');
  expect(stdout).toMatch(/1 file changed.*reward 1\.7.*Cost: .*Merge: git merge burnish\/\w+\n$/s);
  const [, branch, id] = /git merge (burnish\/(\w+))/.exec(stdout);
  repo.git('merge', branch);
  expect(readFileSync(path.join(repo.root, 'src/profile.js'), 'utf8')).toBe(PROFILE);

  expect((await cli('show', id)).stdout).toBe(stdout);
  expect((await cli('show', id, '--diff')).stdout).toContain('+++ b/src/profile.js');
  expect((await cli('show', id, '--trace')).stdout).toMatch(/tool +coder +finish/);
  expect((await cli('show')).stdout).toMatch(`${id}  succeeded`);
});

test('Ctrl-C cancels a run and keeps its work, and --continue finishes it', async () => {
  const hanging = held();
  const { cli, place } = await setUp({
    script: { coder: [write('src/profile.js', PROFILE), hanging.reply, finish()] },
  });
  const { child, exited } = start(['run', '-'], place);
  child.stdin.end('\uFEFFAdd profileUrl\r\n');
  await hanging.reached;
  child.kill('SIGINT');
  expect((await exited)[0]).toBe(1);

  const [run] = (await cli('show', '--json')).json.items;
  expect(run).toMatchObject({ status: 'cancelled', prompt: 'Add profileUrl' });
  expect(await cli('run', '--continue', run.id, 'Go on', '--json')).toMatchObject({
    code: 0,
    json: { status: 'succeeded' },
  });
});

test('init writes the detected checks once, and doctor finds them sound', async () => {
  const files = { 'package.json': '{ "scripts": { "test": "node --test", "lint": "true" } }' };
  const { cli, repo } = await setUp({ files, settings: null });
  const saved = () => JSON.parse(readFileSync(path.join(repo.root, 'burnish.json'), 'utf8'));

  expect((await cli('init', '--sandbox', SANDBOX)).code).toBe(0);
  expect((await cli('init', '--model', 'openai:other', '--json')).json.written).toBe(false);
  expect(saved()).toEqual({ checks: { lint: 'npm run lint', test: 'npm test' }, sandbox: SANDBOX });
  expect(await cli('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('answers and calls tools') });
});

test('doctor says how to mend each fault', async () => {
  const settings = { checks: { test: 'no-such-runner' }, target: 'nope', sandbox: 'auto' };
  const { cli } = await setUp({ settings, env: { OPENAI_API_KEY: 'wrong', ...withoutSandbox() } });
  const { code, json } = await cli('doctor', '--json');
  const faults = Object.fromEntries(
    json.findings.filter((finding) => finding.status === 'fail').map(({ name, detail }) => [name, detail]),
  );
  expect(code).toBe(1);
  expect(faults).toEqual({
    repository: expect.stringContaining('"target"'),
    checks: expect.stringContaining('no-such-runner'),
    model: expect.stringContaining('OPENAI_API_KEY'),
    sandbox: expect.stringContaining('"none"'),
  });
});

test('bad input exits with 2 and one message that holds the remedy', async () => {
  const { cli, place } = await setUp();
  const withSettings = (text) => repository({ 'burnish.json': text }).root;
  const cases = [
    [['run', ' '], /blank/],
    [['run', 'x', '--base', 'nope'], /"nope" is not a commit/],
    [['run', 'x', '--acceptance', 'nope.js'], /nope\.js is not a file/],
    [['run', 'x', '--repo', scratch()], /not in a git checkout.*git init/],
    [['run', 'x', '--repo', repository().root], /no commit yet/],
    [['run', 'x', '--repo', withSettings('{ "limts": {} }')], /unknown key "limts"\. Did you mean "limits"/],
    [['serve', '--repo', withSettings('{\n "limits": \n}')], /not valid JSON.*line 3/],
    [['show', 'nope'], /No run has the id/],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await cli(...args);
    expect({ code, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
      code: 2,
      stdout: '',
      lines: [expect.stringMatching(message)],
    });
  }

  const modelless = await burnish(['run', 'x', '--json'], { ...place, env: { ...place.env, BURNISH_MODEL: '' } });
  expect(modelless).toMatchObject({ code: 2, json: { error: expect.stringContaining('Set BURNISH_MODEL') } });
  expect((await cli('serve', '--port', 'eighty')).code).toBe(2);
  expect((await cli('show', '--json')).json.items).toEqual([]);
});
