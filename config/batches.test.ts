import { expect, test } from 'vitest';
import { batchesByBytes, batchesOf } from './batches.ts';

test('only the last batch is short, and none is empty', () => {
  expect([...batchesOf([1, 2, 3], 2)]).toEqual([[1, 2], [3]]);
  expect([...batchesOf([1, 2], 2)]).toEqual([[1, 2]]);
  expect([...batchesOf([], 2)]).toEqual([]);
});

test('a batch ends when it has its bytes or its count, and takes an item that is larger than both', () => {
  const batches = batchesByBytes([4, 6, 99, 1, 1, 1, 1], (size) => size, { bytes: 10, count: 3 });
  expect([...batches]).toEqual([[4, 6], [99], [1, 1, 1], [1]]);
});
