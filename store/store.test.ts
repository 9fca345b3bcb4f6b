import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { scratch } from '../test/support/repository.ts';
import { openStore } from './store.ts';

const REQUEST = {
  prompt: 'x',
  base: 'abc',
  target: null,
  limits: {},
  acceptance: [],
  allowLostTests: false,
  idempotencyKey: null,
  fingerprint: '',
};

test('a run has one owner while that lives, and the next as soon as it is gone', async () => {
  const home = scratch();
  const [first, second] = await Promise.all([openStore(home), openStore(home)]);
  const repositoryId = await first.repositories.idOf('/repo');
  const { id } = await first.queue.enqueue({ ...REQUEST, repositoryId }, { reserve: true });
  const scope = { runId: id };
  const claimable = (store, repositoryIds = [repositoryId]) => store.queue.claimable(repositoryIds);

  expect([await claimable(first), await claimable(first, []), await claimable(second)]).toEqual([[id], [], []]);
  expect(await second.queue.claim(scope)).toBeUndefined();
  expect(await first.queue.claim(scope)).toMatchObject({ id, status: 'running' });
  expect([await first.queue.claim(scope), await second.queue.claim(scope)]).toEqual([undefined, undefined]);
  first.close();
  expect(await claimable(second)).toEqual([id]);
  expect(await second.queue.claim(scope)).toMatchObject({ id });
  second.close();
});

test('a run that its owner left is no orphan, and one whose owner is gone is', async () => {
  const home = scratch();
  const [first, second] = await Promise.all([openStore(home), openStore(home)]);
  const { id: runId } = await first.queue.enqueue({ ...REQUEST, repositoryId: await first.repositories.idOf('/repo') });
  await first.queue.claim({ runId });
  await first.queue.leave(runId);
  expect(await second.queue.claim({ runId })).toMatchObject({ isOrphan: false });
  second.close();
  expect(await first.queue.claim({ runId })).toMatchObject({ isOrphan: true });

  writeFileSync(path.join(home, 'locks', 'owner-dead'), '');
  first.owners.forgetDead();
  const owners = readdirSync(path.join(home, 'locks')).filter((file) => file.startsWith('owner-'));
  expect(owners).toEqual([`owner-${(await first.runs.row(runId)).owner}`]);
  first.close();
});

test('writes wait for a locked database while reads go on, and each is made once', async () => {
  const home = scratch();
  const store = await openStore(home);
  const { id } = await store.queue.enqueue({ ...REQUEST, repositoryId: await store.repositories.idOf('/repo') });
  const conversation = await store.conversations.open(id, 'coder', []);
  const other = new Sqlite(path.join(home, 'burnish.db')).exec('BEGIN IMMEDIATE');

  const writes = [
    store.queue.send(id, { text: 'hello' }),
    store.conversations.append(conversation.id, { role: 'user', content: 'hello' }, null),
  ];
  expect(await store.runs.messages(id)).toEqual([]);
  other.close();
  await Promise.all(writes);
  expect(await store.runs.messages(id)).toHaveLength(1);
  expect((await store.conversations.open(id, 'coder', [])).messages).toHaveLength(1);
  store.close();
});

test('a database from a newer Burnish is refused, with the remedy', async () => {
  const home = scratch();
  (await openStore(home)).close();
  new Sqlite(path.join(home, 'burnish.db'))
    .exec("INSERT INTO __drizzle_migrations (hash, created_at) VALUES ('later', 9e15)")
    .close();
  await expect(openStore(home)).rejects.toThrow(/newer Burnish\. Update/);
});

test('a data folder that cannot be used is named, with the remedy', async () => {
  const file = path.join(scratch(), 'file');
  writeFileSync(file, '');
  await expect(openStore(file)).rejects.toThrow(/Cannot open .*BURNISH_HOME/);
});
