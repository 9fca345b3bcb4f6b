import { createHash } from 'node:crypto';
import { expect, inject, onTestFinished, test } from 'vitest';
import { qdrantVectors } from '../../memory/vectors/qdrant/qdrant.ts';
import { setUp, totals } from '../support/burnish.ts';
import { chunked, pairsOf } from '../support/code.ts';
import { attempts } from '../support/sample.ts';

test('review, search and a run work on Qdrant, and a wiped server is refilled', async () => {
  const server = { url: inject('qdrantUrl'), apiKey: inject('qdrantKey') };
  const { cli, repo, home } = await setUp({
    files: { 'src/list.js': chunked() },
    script: { coder: [attempts.duplicate, attempts.clean] },
    env: { QDRANT_URL: server.url, QDRANT_API_KEY: server.apiKey },
  });
  const tenant = createHash('sha1').update(`${home}\0${repo.root}`).digest('hex');
  const wipe = () => qdrantVectors({ ...server, tenant }).clear('');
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
