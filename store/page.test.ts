import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../test/support/repository.ts';
import { openStore } from './store.ts';

async function pagesOf(list, repositoryId, show) {
  const pages = [];
  let cursor: string | undefined;
  do {
    const page = await list({ repositoryIds: [repositoryId], limit: 2, cursor });
    pages.push(page.items.map(show));
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return pages;
}

test("nights and alerts page newest first, filtered, and without another repository's", async () => {
  const store = await openStore(scratch());
  onTestFinished(store.close);
  const [own, other] = [await store.repositories.idOf('/own'), await store.repositories.idOf('/other')];
  for (const repositoryId of [own, other]) {
    await store.nights.watchedSince(repositoryId);
    for (const slot of ['a', 'b', 'c']) await store.nights.add({ repositoryId, slot, jobs: [] });
    const alerts = ['rise', 'unknown', 'rise', 'rise'].map((kind) => ({ kind, summary: '', spans: [], at: '' }));
    await store.triage.saveReading(repositoryId, { after: 0, upTo: 1, baselines: new Map(), alerts });
  }

  expect(await pagesOf(store.nights.list, own, ({ slot }) => slot)).toEqual([['c', 'b'], ['a']]);
  const rises = (query) => store.triage.alerts({ ...query, kind: 'rise' });
  expect(await pagesOf(rises, own, ({ id }) => id)).toEqual([[4, 3], [1]]);
});
