import { expect, test } from 'vitest';
import { projectWith } from '../../test/support/project.ts';
import { sqliteVectors } from '../vectors/sqlite.ts';
import { createNearness } from './meaning.ts';

test('a model embeds each lesson once, and says how near each is', async () => {
  const { store, repository } = await (await projectWith({})).open();
  const seen = [];
  const embed = async (texts) => {
    seen.push(...texts);
    return texts.map((text) => Float32Array.from(/invoice|bill/.test(text) ? [1, 0] : [0, 1]));
  };
  const vectors = sqliteVectors(store.cache, repository.id);
  const nearness = createNearness({ vectors, model: { id: 'test', dimensions: 2, embed } });

  expect(await nearness(['Log in UTC', 'Round invoices'], 'bills')).toEqual([0, 1]);
  expect(await nearness(['Round invoices', 'Use pnpm'], 'clocks')).toEqual([0, 1]);
  expect(seen).toEqual(['Log in UTC', 'Round invoices', 'bills', 'Use pnpm', 'clocks']);
  expect(await createNearness({ vectors })(['Log in UTC'], 'clocks')).toBeUndefined();
});
