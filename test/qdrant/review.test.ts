import { hash } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { setUp, totals } from '../support/burnish.ts';
import { chunked, pairsOf } from '../support/code.ts';
import { attempts } from '../support/sample.ts';
import { watchedServer } from './watched-server.ts';

test('review, search and a run work on Qdrant, and a wiped server is refilled', async () => {
  const { options: server, machine } = watchedServer();
  const { cli, repo, home } = await setUp({
    files: { 'src/list.js': chunked() },
    script: { coder: [attempts.duplicate, attempts.clean] },
    env: { QDRANT_URL: server.url, QDRANT_API_KEY: server.apiKey },
  });
  const open = await machine();
  const wipe = () => open(hash('sha1', `${home}\0${repo.root}`)).clear('');
  onTestFinished(wipe);
  repo.save({ 'src/pages.js': chunked('paginate') });

  expect(pairsOf((await cli('review', '--json')).json)).toEqual(['paginate=chunk']);
  await cli('index');
  await wipe();
  expect((await cli('index', '--json')).json.added).toBeGreaterThan(0);
  expect(pairsOf((await cli('review', '--json')).json)).toEqual(['paginate=chunk']);
  expect((await cli('search', 'slugify', '--json')).json.results[0]).toMatchObject({
    file: 'src/slug.js',
    symbol: 'slugify',
  });
  expect(totals((await cli('run', 'Add profileUrl', '--json')).json)).toEqual([0.7, 1.7]);
  expect((await cli('doctor')).stdout).toMatch(/ok +vectors +.*Qdrant/);
});
