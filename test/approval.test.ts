import { expect, test } from 'vitest';
import { setUpServer, totals } from './support/burnish.ts';
import { call, together } from './support/model.ts';
import { attempts } from './support/sample.ts';
import { withoutSandbox } from './support/sandbox.ts';

const run = (command) => call('run', { command });

test('with no sandbox, a command off the allowlist waits for approval, across a restart, and runs once', async () => {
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
    settings: { sandbox: 'auto', allowedCommands: ['node -p'] },
    env: withoutSandbox(),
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

test('with no sandbox, `required` refuses a request, and `none` runs anything', async () => {
  const { api, repo } = await setUpServer({
    script: { coder: [together(run('touch made.txt'), attempts.clean)] },
    settings: { sandbox: 'required' },
    env: withoutSandbox(),
  });
  expect(await api.post('/v1/requests', { prompt: 'Add it' })).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining('bwrap: not permitted') },
  });
  repo.save({ 'burnish.json': '{ "sandbox": "none" }' });
  expect(repo.git('ls-tree', '--name-only', (await api.run()).branch)).toContain('made.txt');
});
