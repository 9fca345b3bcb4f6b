import { expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../test/support/unit.ts';
import { openStore } from '../store.ts';

it("a meter counts a round's own work, and what all runs have spent since midnight", async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-01-01T23:59:00Z') });
  const home = await folderWith();
  const [store, elsewhere] = [await openStore(home), await openStore(home)];
  onTestFinished(() => {
    store.close();
    elsewhere.close();
    vi.useRealTimers();
  });
  const request = {
    repositoryId: await store.repositories.idOf('/repo'),
    prompt: '',
    fingerprint: '',
    base: '',
    limits: {},
    acceptance: [],
  };
  const [own, other] = [await store.queue.enqueue(request), await store.queue.enqueue(request)];
  const add = ({ id, round }, span) =>
    elsewhere.spans.add({
      runId: id,
      round,
      kind: 'model',
      name: 'm',
      startedAt: new Date().toISOString(),
      durationMs: 10,
      detail: {},
      ...span,
    });

  await add(own, { agent: 'coder', costUsd: 1, inputTokens: 5 });
  const read = store.spans.meter(own.id, own.round);
  expect(await read()).toEqual({ steps: 1, tokens: 5, unpricedTokens: 0, costUsd: 1, activeMs: 10, costTodayUsd: 1 });

  await add(other, { agent: 'coder', costUsd: 2 });
  await add(own, { agent: 'subagent', outputTokens: 3 });
  await add(own, { agent: 'coder', errorClass: 'Timeout' });
  await add(own, { kind: 'tool', name: 'run', detail: { waitedMs: 9 } });
  await add(own, { kind: 'tool', name: 'subagent' });
  await add(own, { kind: 'check' });
  const spent = { steps: 2, tokens: 8, unpricedTokens: 3, costUsd: 1, activeMs: 31 };
  expect([await read(), await read()]).toEqual(Array(2).fill({ ...spent, costTodayUsd: 3 }));

  vi.setSystemTime('2026-01-02T00:01:00Z');
  await add(other, { costUsd: 4 });
  expect(await read()).toEqual({ ...spent, costTodayUsd: 4 });

  await add(other, { costUsd: 8, startedAt: '2026-01-01T23:59:59Z' });
  await add(other, { costUsd: 16 });
  expect(await store.spans.meter(other.id, other.round)()).toMatchObject({ costUsd: 30, costTodayUsd: 20 });
  expect(await read()).toEqual({ ...spent, costTodayUsd: 20 });
});
