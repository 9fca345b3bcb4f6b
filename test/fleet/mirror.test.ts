// biome-ignore-all lint/suspicious/noTemplateCurlyInString: settings name variables in this way
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call, finish, held, write } from '../support/model.ts';
import { hasLfs, repository, scratch } from '../support/repository.ts';
import { attempts, CHECKS, PROFILE } from '../support/sample.ts';
import { SANDBOX } from '../support/sandbox.ts';
import { setUpFleet } from './support.ts';

test("a worker's checks get the checkout's secrets, and its Coder sees neither those nor hidden files", async () => {
  const [password, key] = ['q8w7e6r5t4y3u2i1', 'm1n2b3v4c5x6z7l8'];
  const checks = {
    ...CHECKS,
    test: 'test ${#DB} = 16 && grep -q API_KEY .env',
    env: { DB: '${DB_PASSWORD}' },
    copyFiles: ['.env'],
  };
  const look = [call('run', { command: 'echo "$DB"; cat .env; env' }), call('read_range', { path: 'plans.txt' })];
  const fleet = await setUpFleet({
    files: { 'plans.txt': 'Buy the rival' },
    settings: { checks },
    env: { DB_PASSWORD: password },
    script: { coder: [...look, attempts.clean] },
  });
  fleet.repo.save({ '.env': `API_KEY=${key}\n`, '.burnishignore': 'plans.txt\n' });
  await fleet.worker();

  expect(await fleet.api.run()).toMatchObject({ cause: 'accepted' });
  const { text } = fleet.model.requests.coder.at(-1);
  expect(text).toContain('[redacted]\nAPI_KEY=[redacted]');
  for (const secret of [password, key, 'Buy the rival', 'BURNISH_TOKEN', 'BURNISH_REDIS_URL'])
    expect(text).not.toContain(secret);
});

test.skipIf(SANDBOX === 'none')("a worker's commands see no other worker's data, nor the coordinator's", async () => {
  const around = scratch();
  const at = (name) => path.join(around, name);
  const fleet = await setUpFleet({
    settings: { readablePaths: [around] },
    env: { BURNISH_HOME: at('coordinator') },
    script: { coder: [call('run', { command: `find ${around} -name mark` }), attempts.clean] },
  });
  fleet.repo.git('worktree', 'add', at('checkout'));
  for (const folder of ['open', 'coordinator', 'checkout', 'machine/workers/9']) {
    mkdirSync(at(folder), { recursive: true });
    writeFileSync(at(`${folder}/mark`), '');
  }
  await fleet.worker({ env: { BURNISH_HOME: at('machine') } });

  await fleet.api.run();
  expect(fleet.model.requests.coder.at(-1).last.match(/\S+mark$/gm)).toEqual([at('open/mark')]);
});

test.skipIf(!hasLfs())('a run with a submodule and large files goes on elsewhere, and delivers its own', async () => {
  const gate = held(finish());
  const fleet = await setUpFleet({
    files: { '.gitattributes': '*.bin filter=lfs -text\n' },
    settings: { checks: { test: 'grep -q library vendor/lib.txt && grep -q bytes old.bin' } },
    script: { coder: [write('new.bin', 'new bytes'), gate.reply, call('run', { command: 'cat *.bin' }), finish()] },
  });
  const { repo, api, model } = fleet;
  const inner = repository({ 'lib.txt': 'library' });
  repo.git('lfs', 'install', '--local');
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'vendor');
  repo.commit({ 'old.bin': 'old bytes' });
  const first = await fleet.worker({ args: ['--drain-seconds', '0'] });
  const id = await api.submit();
  await gate.reached;
  await Promise.all([first.kill('SIGTERM'), fleet.worker()]);

  const run = await api.settled(id);
  expect(run).toMatchObject({ cause: 'accepted' });
  expect(model.requests.coder.at(-1).last).toContain('new bytesold bytes');
  expect(repo.git('cat-file', '--filters', `${run.branch}:new.bin`)).toBe('new bytes');
});

test("an outside Coder's script comes to a worker, although no commit holds it", async () => {
  const fleet = await setUpFleet({ settings: { coder: { command: 'node tools/agent.cjs' } } });
  const script = `require('node:fs').writeFileSync('src/profile.js', ${JSON.stringify(PROFILE)});`;
  fleet.repo.save({ 'tools/agent.cjs': script });
  await fleet.worker();
  expect(await fleet.api.run()).toMatchObject({ cause: 'accepted' });
});
