import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SecretCache } from '../src/index.ts';
import { fakeClock, settle } from './support.ts';

function slowVault() {
  const vault = { loads: [] as string[], isDown: false, clock: fakeClock() };
  async function load(id: string) {
    vault.loads.push(id);
    await settle();
    if (vault.isDown) throw new Error('vault is down');
    return `secret of ${id}`;
  }
  return { vault, secrets: new SecretCache(load, 1000, vault.clock) };
}

test('overlapping calls share one load for each subscriber', async () => {
  const { vault, secrets } = slowVault();
  const found = await Promise.all(['a', 'b', 'a'].map((id) => secrets.get(id)));
  assert.deepEqual(found, ['secret of a', 'secret of b', 'secret of a']);
  assert.deepEqual(vault.loads, ['a', 'b']);
});

test('a failed load fails all who share it, and is not kept', async () => {
  const { vault, secrets } = slowVault();
  vault.isDown = true;
  await Promise.all([1, 2].map(() => assert.rejects(secrets.get('a'), /vault is down/)));
  vault.isDown = false;
  assert.equal(await secrets.get('a'), 'secret of a');
  assert.deepEqual(vault.loads, ['a', 'a']);
});

test('an expired secret is loaded once more', async () => {
  const { vault, secrets } = slowVault();
  await secrets.get('a');
  vault.clock.time = 1000;
  await Promise.all([secrets.get('a'), secrets.get('a')]);
  assert.deepEqual(vault.loads, ['a', 'a']);
});
