import { expect, test } from 'vitest';
import { setUp, start } from './support/burnish.ts';
import { call, finish, held, together, write } from './support/model.ts';
import { repository } from './support/repository.ts';
import { SLUGIFY } from './support/sample.ts';

const numberIn = (request) => Number(/This is batch (\d+)/.exec(request.text)[1]);
const modules = (count) => Array.from({ length: count }, (_, i) => `lib/m${String(i).padStart(3, '0')}.js`);
const withVar = (names) => Object.fromEntries(names.map((name, i) => [name, `export var n = ${i};\n`]));
const CODEMOD = `import fs from 'node:fs';
for (const file of process.argv.slice(2)) fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('var ', 'const '));
`;
const RECIPE = ['batch', 'Use const', '--files', 'lib/*.js', '--codemod', 'node codemod.js'];
const statuses = (migration) => migration.batches.map((batch) => batch.status);

test('a 200-file migration survives a kill and a failing batch, and each batch reverts alone', async () => {
  const names = [...modules(199), 'lib/z $(touch x) *.js'];
  const stall = held();
  const replies = {
    1: [together(write('src/helper.js', 'export const one = 1;\n'), write(names[60], 'stray\n'), finish('Batch 1'))],
    2: [together(write('src/note.js', '// TODO\n'), finish('Batch 2'))],
    3: [write('src/three.js', 'export const three = 3;\n'), stall.reply, finish('Batch 3')],
    4: [finish('Batch 4')],
  };
  const coder = (request) => {
    const reply = replies[numberIn(request)].shift();
    return typeof reply === 'function' ? reply() : reply;
  };
  const { cli, repo, model, place } = await setUp({
    script: { coder },
    files: { ...withVar([...names, 'lib/secret.js']), 'codemod.js': CODEMOD, '.burnishignore': 'secret.js\n' },
    settings: { limits: { attempts: 1 } },
  });
  const checkout = () => [repo.git('status', '--porcelain'), repo.git('rev-parse', 'HEAD')];
  const before = checkout();

  const pilot = await cli(...RECIPE, '--size', '50');
  const [, id] = /burnish batch approve (\w+)/.exec(pilot.stdout);
  expect(pilot).toMatchObject({ code: 1, stderr: expect.stringContaining('+export const n = 49;') });

  const { child, exited } = start(['batch', 'approve', id], place);
  await stall.reached;
  expect(await cli('batch', 'resume', id)).toMatchObject({ code: 2, stderr: expect.stringContaining('being worked') });
  child.kill('SIGKILL');
  await exited;

  const { code, json } = await cli('batch', 'resume', id, '--json');
  expect([code, json.status, statuses(json)]).toEqual([1, 'partial', ['done', 'failed', 'done', 'done']]);
  // Only the call that the kill cut off is made again.
  expect(model.requests.coder.map(numberIn)).toEqual([1, 2, 3, 3, 3, 4]);
  expect(model.requests.coder.at(-1).text).toContain('+export const one = 1;');
  expect(json.batches.map((batch) => batch.shared)).toEqual([['src/helper.js'], [], ['src/three.js'], []]);
  const filesWithVar = (commit) => repo.git('grep', '-l', 'export var', commit, '--', 'lib/[mz]*').split('\n').length;
  expect(filesWithVar(json.branch)).toBe(50);

  replies[2].push(finish('Batch 2'));
  expect(await cli('batch', 'resume', id, '--retry')).toMatchObject({ code: 0 });
  expect(repo.git('log', '--format=%s', `main..${json.branch}`)).toBe('Batch 2\nBatch 4\nBatch 3\nBatch 1');
  expect(repo.git('branch', '--format=%(refname:short)')).toBe(`${json.branch}\nmain`);
  expect(checkout()).toEqual(before);

  for (const commit of repo.git('rev-list', `main..${json.branch}`).split('\n')) {
    repo.git('switch', '--detach', json.branch);
    repo.git('revert', '--no-edit', commit);
    expect(filesWithVar('HEAD')).toBe(50);
  }
});

test('a corrected pilot is one commit, a server does the rest, and a batch may need no change', async () => {
  const [first, second, third] = modules(3);
  const coder = [
    finish('It has no var'),
    finish('Use const'),
    together(write(second, 'export const n = 1; // fixed\n'), finish('Mark it')),
    call('ask_user', { question: 'Mark this too?' }),
    finish('Batch 3'),
  ];
  const files = { ...withVar([first, second, third]), [first]: 'export {};\n', 'codemod.js': CODEMOD };
  const settings = { delivery: { to: 'remote' } };
  const { cli, serve, repo, model } = await setUp({ script: { coder }, files, settings });
  const remote = repository();
  repo.git('remote', 'add', 'origin', remote.root);
  const { id, batches, pilot, branch } = (await cli(...RECIPE, '--size', '1', '--json')).json;
  expect([pilot, batches[0].status, batches[0].reason]).toEqual([2, 'unchanged', 'It has no var']);

  const api = await serve();
  const route = `/v1/migrations/${id}`;
  const needless = { status: 'answered', answer: 'It has no var', reason: null, branch: null, reward: null };
  expect(await api.get(`/v1/requests/${batches[0].runId}`)).toMatchObject(needless);
  const { commit: stale } = await api.get(`/v1/requests/${batches[1].runId}`);
  await api.reply(batches[1].runId, 'Mark each line as fixed');
  expect((await api.post(`${route}/approve`, { commit: stale })).status).toBe(409);
  expect((await api.post(`${route}/approve`, {})).status).toBe(202);
  await expect.poll(() => api.get(route), { timeout: 60_000 }).toMatchObject({ status: 'partial' });
  expect(model.requests.coder.at(-1).text).toContain('Mark each line as fixed');

  const [listed] = (await api.get('/v1/migrations')).items;
  await api.reply(listed.batches[2].runId, 'No');
  expect((await cli('batch', 'resume', id, '--json')).json.status).toBe('complete');
  expect(repo.git('log', '--format=%s', `main..${branch}`)).toBe('Batch 3\nUse const');
  expect(await cli('deliver', batches[1].runId)).toMatchObject({ code: 2, stderr: expect.stringContaining(branch) });
  expect(remote.git('for-each-ref')).toBe('');
  const more = await api.post(`/v1/requests/${batches[1].runId}/messages`, { text: 'One more thing' });
  expect(more).toMatchObject({ status: 409, body: { detail: expect.stringContaining(branch) } });
});

test('twins that were alike before a migration pass its gate, a new copy does not, and a killed server goes on', async () => {
  const migrated = `export async function slugify(title, { store, log }) {
  for (let tries = 0; tries < 3; tries++) {
    try {
      const taken = await store.find({ title });
      return taken ? taken.slug + '-' + tries : encodeURIComponent(title);
    } catch (error) {
      log.warn(error.message);
    }
  }
}
`;
  const names = ['-a.js', 'b b.js', 'c.js'];
  const stall = held();
  const coder = [finish('Batch 1'), stall.reply, finish('Batch 2'), finish('Batch 3')];
  const files = { [names[0]]: SLUGIFY, [names[1]]: SLUGIFY, [names[2]]: 'export {};\n', 'new.txt': migrated };
  const { cli, serve } = await setUp({ script: { coder }, files, settings: { checks: {}, limits: { attempts: 1 } } });
  const plan = ['--files', '[-bc]*.js', '--size', '1', '--codemod', 'cp new.txt'];
  const { id } = (await cli('batch', 'Look slugs up', ...plan, '--json')).json;
  const route = `/v1/migrations/${id}`;

  const first = await serve();
  await first.post(`${route}/approve`, {});
  await stall.reached;
  await first.kill('SIGKILL');
  const api = await serve();
  await expect.poll(() => api.get(route), { timeout: 60_000 }).toMatchObject({ status: 'partial' });
  const migration = await api.get(route);
  expect(statuses(migration)).toEqual(['done', 'done', 'failed']);
  const { attempts } = await api.get(`/v1/requests/${migration.batches[2].runId}`);
  expect(attempts[0].duplicates).toMatchObject([{ file: 'c.js' }]);
});
