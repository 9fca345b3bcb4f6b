import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { setUp } from './support/burnish.ts';
import { call, finish, together, write } from './support/model.ts';
import { repository } from './support/repository.ts';

const PASSWORD = 'canary-8d41e6b2a9';
const IN_CODE = 'Zq81mmTrCode';
const IN_REQUEST = 'Zq81mmTrAsked';
const LATE = 'known-only-later-5';
const CONNECT = `export function connect(driver) {
  const url = 'postgres://app:${IN_CODE}@db.internal/prod';
  return driver.open(url, { retries: 3 });
}
`;
const run = (command) => call('run', { command });

test('no secret and no mask is in a commit, a diff or a push, however it got into the files', async () => {
  const coder = [
    together(run('cp .env.test .env.example'), write('sort.js', 'sortBy = "created_at"\n'), finish()),
    together(call('read_range', { path: 'src/db.js' }), call('vector_search', { query: 'connect driver' })),
    together(write('src/moved.js', CONNECT.replace(IN_CODE, '[redacted]')), call('ask_user', { question: 'Go on?' })),
    together(run('echo "url = [redacted]" > url.txt'), finish()),
    together(run('rm url.txt; mv src/db.js src/moved.js'), finish()),
    write('late.txt', LATE),
  ];
  const { repo, serve, model, home } = await setUp({
    script: { coder },
    files: { '.gitignore': '.env.test\n', 'src/db.js': CONNECT },
    settings: { sandbox: 'none', checks: { test: 'true', copyFiles: ['.env.test'] }, delivery: { to: 'remote' } },
  });
  const remote = repository();
  repo.git('remote', 'add', 'origin', remote.root);
  const variables = `SORT_KEY=created_at\nDB_PASSWORD=${PASSWORD}\n`;
  repo.save({ '.env.test': variables });
  const api = await serve();
  const diffOf = ({ id }) => api.send('GET', `/v1/requests/${id}/diff`);

  const paused = await api.run({ prompt: `Sort by created_at in mysql://app:${IN_REQUEST}@db/shop`, base: 'main' });
  expect(paused.prompt).toContain('Sort by created_at in mysql://app:[redacted]@db/shop');
  expect(model.requests.coder[1].last).toContain('.env.example:2 holds the value of DB_PASSWORD');
  expect(repo.git('diff', '--name-only', 'main', paused.work)).toBe('sort.js');

  const done = await api.reply(paused.id, 'Yes');
  expect(model.requests.coder[3].text).toContain('[redacted] in src/moved.js:2 stands for a secret');
  expect(model.requests.coder[4].last).toContain('[redacted] in url.txt:1 stands for a secret');
  await vi.waitFor(() => remote.git('rev-parse', done.branch), { timeout: 40_000, interval: 100 });
  expect(remote.git('show', `${done.branch}:sort.js`)).toBe('sortBy = "created_at"');
  expect(remote.git('show', `${done.branch}:src/moved.js`)).toBe(CONNECT.trimEnd());
  expect(repo.git('log', '--all', '--patch')).not.toMatch(new RegExp(`${PASSWORD}|redacted`));

  const stored = readdirSync(home)
    .filter((name) => name.startsWith('burnish.db'))
    .map((name) => readFileSync(path.join(home, name), 'latin1'));
  const everything = [JSON.stringify(model.requests), ...stored].join();
  expect([PASSWORD, IN_CODE, IN_REQUEST].filter((secret) => everything.includes(secret))).toEqual([]);

  // The value becomes a secret while the run that commits it is under way.
  coder.push(() => {
    repo.save({ '.env.test': `${variables}API_TOKEN=${LATE}\n` });
    return finish();
  });
  const late = await api.reply(done.id, 'One more file');
  await vi.waitFor(
    async () => expect(JSON.stringify(await api.get('/v1/deliveries'))).toMatch(/Nothing was pushed.*late\.txt:1/),
    { timeout: 40_000, interval: 100 },
  );
  expect(remote.git('rev-parse', done.branch)).toBe(done.commit);
  expect(await diffOf(late)).toMatchObject({ status: 409, body: { detail: expect.stringContaining('late.txt:1') } });
});
