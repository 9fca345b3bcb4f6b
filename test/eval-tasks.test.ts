import { expect, test } from 'vitest';
import { setUp } from './support/burnish.ts';
import { SLUG_TEST, SLUGIFY } from './support/sample.ts';

const BYTES = Buffer.from([0xff, 0xfe, 0]);
const SIZE_TEST = `${SLUG_TEST}
import { readFileSync } from 'node:fs';
import * as slug from '../src/slug.js';
test('measures', () => assert.equal(slug.sizeOf(readFileSync('test/fixtures/three.bin')), 3));
`;

test('mining proves tasks, says why other commits made none, and adds nothing the second time', async () => {
  const { repo, cli, serve } = await setUp({ env: { BURNISH_MODEL: '' } });
  const base = repo.commit({ 'README.md': 'Slugs' }, 'Describe slugs');
  const code = `${SLUGIFY}export const sizeOf = (bytes) => bytes.length;\n`;
  const solution = repo.commit(
    { 'src/slug.js': code, 'test/slug.test.js': SIZE_TEST, 'test/fixtures/three.bin': BYTES },
    'Measure files (#4)\n\nSigned-off-by: A <a@example.invalid>',
  );
  repo.commit({ 'src/slug.js': `${code}\n`, 'test/slug.test.js': `${SIZE_TEST}\n` }, 'Space the files out');
  repo.save({ 'src/slug.js': 'unfinished' });
  const before = repo.git('status', '--porcelain', '--branch');

  const first = await cli('eval', 'mine', '--json');
  const [task] = first.json.tasks;
  expect(first.json).toMatchObject({ added: 1, tasks: [{ base, solution, touched: ['src/slug.js'] }] });
  expect(task.failToPass).toEqual(['test/slug.test.js > measures']);
  expect(task.prompt).toBe('Measure files\n\nThe tests that will judge this use:\n- `sizeOf(bytes)` in src/slug.js');
  expect(first.json.skipped.map(({ reason }) => reason)).toEqual(['passes-before', 'no-tests', 'no-parent']);
  expect(repo.git('status', '--porcelain', '--branch')).toBe(before);
  expect(repo.git('rev-parse', `refs/burnish/tasks/${task.id}`)).toBe(solution);
  expect(await cli('eval', 'mine', '--json')).toMatchObject({ stderr: '', json: { ...first.json, added: 0 } });

  const api = await serve();
  expect((await api.get('/v1/suites')).items).toMatchObject([{ name: 'main', tasks: 1 }]);
  expect((await api.get('/v1/suites/main')).tasks).toEqual([task]);
  expect((await api.get(`/v1/suites/main/tasks/${task.id}`)).tests[0]).toMatchObject({
    content: BYTES.toString('base64'),
  });
  expect((await api.send('GET', '/v1/suites/none')).status).toBe(404);

  expect((await cli('eval', 'remove', task.id.toUpperCase())).code).toBe(0);
  expect(await cli('eval', 'mine', `${base}..${solution}`)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1  removed from the suite'),
  });
});
