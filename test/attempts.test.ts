import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { setUpServer } from './support/burnish.ts';
import { approve, finish, together, write } from './support/model.ts';
import { attempts, SLUGIFY, SLUGIFY_COPY } from './support/sample.ts';

test('each attempt has its own patch, and the code of its duplicates, for as long as git has them', async () => {
  const keeping = together(write('src/profile.js', `// Handles will differ from slugs.\n${SLUGIFY_COPY}`), finish());
  const reviewer = [approve(), approve({ dismiss: [{ id: 'D1', reason: 'They will part ways' }] })];
  const { api, repo } = await setUpServer({ script: { coder: [attempts.duplicate, keeping], reviewer } });
  const { id } = await api.run();
  const get = (part) => api.send('GET', `/v1/requests/${id}/attempts/${part}`);

  const first = await get('1/diff');
  expect(first.type).toBe('text/x-diff; charset=utf-8');
  expect(first.body).toContain('+export function toHandle');
  expect(first.body).not.toContain('Handles will differ');
  expect((await get('2/diff')).body).toBe(await api.get(`/v1/requests/${id}/diff`));

  const code = { code: SLUGIFY_COPY.trim(), originalCode: SLUGIFY.trim() };
  expect((await get('1/duplicates')).body.duplicates).toMatchObject([{ kind: 'standing', startLine: 1, ...code }]);
  expect((await get('2/duplicates')).body.duplicates).toMatchObject([
    { kind: 'dismissed', reason: 'They will part ways', startLine: 2, ...code },
  ]);

  expect((await get('3/diff')).body).toMatchObject({ status: 404, detail: expect.stringContaining('its 2 attempts') });
  expect((await get('HEAD/duplicates')).status).toBe(400);

  rmSync(repo.root, { recursive: true, maxRetries: 3 });
  expect((await get('1/diff')).body).toMatchObject({ status: 404, detail: expect.stringContaining('is gone') });
  expect((await get('1/duplicates')).body.duplicates).toMatchObject([{ code: null, originalCode: null }]);
});
