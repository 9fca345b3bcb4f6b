import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { setUpServer, totals } from './support/burnish.ts';
import { call, together } from './support/model.ts';
import { attempts } from './support/sample.ts';
import { withoutSandbox } from './support/sandbox.ts';

const run = (command) => call('run', { command });

test('under `ask`, a command off the allowlist waits for approval, across a restart, and runs once', async () => {
  const coder = [
    together(
      run('ls src'),
      run('echo once >> notes.txt'),
      run('touch refused.txt'),
      run('touch no.txt'),
      run("node -p '6*7'"),
    ),
    attempts.clean,
  ];
  const { api, serve, model, repo } = await setUpServer({
    script: { coder },
    settings: { sandbox: 'ask', allowedCommands: ['node -p'] },
  });
  const paused = await api.run();
  expect(paused).toMatchObject({ status: 'needs_human', reason: expect.stringContaining('echo once >> notes.txt') });
  expect(await api.events(paused.id)).toContainEqual(
    expect.objectContaining({ type: 'warning', text: expect.stringContaining('no sandbox') }),
  );
  await api.kill('SIGKILL');

  const restarted = await serve();
  const { lastEventId } = await restarted.get(`/v1/requests/${paused.id}/overview`);
  expect((await restarted.reply(paused.id, '"Approve."', { lastEventId })).reason).toContain('touch refused.txt');
  const late = await restarted.post(`/v1/requests/${paused.id}/messages`, { text: 'approve', lastEventId });
  expect(late).toMatchObject({ status: 409, body: { detail: expect.stringContaining('has moved on') } });
  expect((await restarted.reply(paused.id, '不要 run it')).reason).toContain('touch no.txt');
  const done = await restarted.reply(paused.id, 'Yes, but not there');
  expect(totals(done)).toEqual([1.7]);
  expect(repo.git('diff', '--name-only', 'main', done.branch).split('\n')).toEqual(['notes.txt', 'src/profile.js']);
  expect(repo.git('show', `${done.branch}:notes.txt`)).toBe('once');
  expect(model.requests.coder[1].text).toMatch(/slug\.js\n.*did not approve.*42\n.*Yes, but not there/s);
});

test("with no sandbox, no model's code runs until the command that the refusal names has chosen that", async () => {
  const { api, cli, repo, model } = await setUpServer({
    script: { coder: [together(run('touch made.txt'), attempts.clean)] },
    settings: null,
    env: withoutSandbox(),
  });
  const settings = `{\n  // Ours\n  "checks": { "test": "true" }\n}\n`;
  repo.save({ 'burnish.json': settings });
  const refusal = expect.stringMatching(/bwrap: not permitted.*burnish init --sandbox none/s);
  expect(await api.post('/v1/requests', { prompt: 'Add it' })).toMatchObject({
    status: 503,
    body: { detail: refusal },
  });
  expect((await cli('demo', '--live')).stderr).toContain('burnish demo --live --sandbox ask');
  expect(model.requests.coder).toEqual([]);

  await cli('init', '--sandbox', 'none');
  expect(readFileSync(`${repo.root}/burnish.json`, 'utf8')).toBe(settings.replace('{', '{\n  "sandbox": "none",'));
  expect(repo.git('ls-tree', '--name-only', (await api.run()).branch)).toContain('made.txt');
});
