import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { until } from '../../config/wait.ts';
import { folderWith } from '../../test/support/unit.ts';
import { tryLock, withLock } from './file-lock.ts';

test('as many hold a lock as it has slots, and one more waits until it is cancelled', async () => {
  const file = path.join(await folderWith(), 'lock');
  const cancel = new AbortController();
  const hold = (work) =>
    withLock(file, work, { slots: 2, signal: cancel.signal, onWait: async () => cancel.abort(new Error('Full')) });

  expect(await hold(() => hold(async () => 'both'))).toBe('both');
  await expect(hold(() => hold(() => hold(async () => 'all')))).rejects.toThrow('Full');
});

test('waiters in one process get a lock in the order of their coming, past one that gives up', async () => {
  const file = path.join(await folderWith(), 'lock');
  const cancel = new AbortController();
  const served = [];
  const wait = (name, signal?) => withLock(file, async () => served.push(name), { signal }).catch(() => {});

  const waiters = await withLock(file, async () => {
    const waiting = [wait('leaves', cancel.signal), ...[1, 2, 3, 4, 5].map((number) => wait(number))];
    cancel.abort();
    await waiting[0];
    return waiting;
  });
  await Promise.all(waiters);

  expect(served).toEqual([1, 2, 3, 4, 5]);
});

test('a lock that is never without a waiter in this process is still left free for others', async () => {
  const file = path.join(await folderWith({}), 'lock');
  let isWanted = true;
  const use = async () => {
    while (isWanted) await withLock(file, () => sleep(50));
  };
  const users = [use(), use(), use()];
  const unlock = await until(() => tryLock(file), { everyMs: 20 });
  isWanted = false;
  expect(unlock).toBeTypeOf('function');
  unlock();
  await Promise.all(users);
});
