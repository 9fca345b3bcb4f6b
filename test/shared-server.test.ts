import { readdirSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { burnish, setUp, start, TOKEN } from './support/burnish.ts';
import { finish, held, write } from './support/model.ts';
import { repository, scratch } from './support/repository.ts';
import { PROFILE, SAMPLE } from './support/sample.ts';

test('a machine with only a URL and a token runs, cancels, continues and shows a request', async () => {
  const hanging = held();
  const world = await setUp({ script: { coder: [write('src/profile.js', PROFILE), hanging.reply, finish()] } });
  const api = await world.serve('--repo', world.repo.root, '--repo', repository(SAMPLE).root);
  const folder = scratch();
  const place = { cwd: folder, env: { HOME: folder, BURNISH_SERVER: api.url, BURNISH_TOKEN: TOKEN } };
  const remote = (...args) => burnish(args, place);

  expect(await remote('run', 'Add profileUrl')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/several repositories. Give --repo with/),
  });
  expect(await burnish(['show'], { ...place, env: { ...place.env, BURNISH_TOKEN: 'wrong' } })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/refuses the token. Set BURNISH_TOKEN/),
  });

  const { child, exited } = start(['run', 'Add profileUrl', '--json', '--repo', path.basename(world.repo.root)], place);
  const printed = text(child.stdout);
  await hanging.reached;
  child.kill('SIGINT');
  expect((await exited)[0]).toBe(1);
  const { id, status } = JSON.parse(await printed);
  expect(status).toBe('cancelled');

  const { code, stdout, stderr } = await remote('run', '--continue', id, 'Go on', '--server', api.url);
  expect(code).toBe(0);
  expect(stderr).toMatch(/coder +finish/);
  expect(stderr).not.toMatch(/write_file/);
  expect(stdout).toContain((await world.cli('show', id)).stdout.replace(/Merge: .*\n/, ''));
  expect(stdout).toContain(`burnish show ${id} --diff --server`);
  expect((await remote('show', id, '--diff')).stdout).toContain('+++ b/src/profile.js');
  expect(readdirSync(folder)).toEqual([]);
});
