import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../test/support/unit.ts';
import { openStore } from '../store.ts';

it("a watcher is woken by its own run's events, whichever process stores them", async () => {
  const home = await folderWith();
  const [store, elsewhere] = [await openStore(home), await openStore(home)];
  onTestFinished(() => {
    store.close();
    elsewhere.close();
  });
  const repositoryId = await store.repositories.idOf('/repo');
  const request = { repositoryId, prompt: '', fingerprint: '', base: '', limits: {}, acceptance: [] };
  const [busy, idle] = [await store.queue.enqueue(request), await store.queue.enqueue(request)];
  const leaving = new AbortController();
  const [ofBusy, ofIdle] = [busy, idle].map(({ id }) => store.events.watch(id, leaving.signal));
  await Promise.all([ofBusy.next(), ofIdle.next()]);

  const idleTick = ofIdle.next();
  for (const text of ['one', 'two']) {
    await elsewhere.events.add(busy.id, { type: 'warning', text });
    expect(await ofBusy.next()).toMatchObject({ done: false });
  }
  leaving.abort();

  expect([await idleTick, await ofBusy.next()]).toMatchObject([{ done: true }, { done: true }]);
});
