import assert from 'node:assert/strict';
import { test } from 'node:test';
import { truncate } from '../src/lib/text.ts';

test('the ellipsis counts towards the length', () => {
  assert.deepEqual([truncate('abcdef', 4), truncate('abcdef', 5), truncate('ab', 1)], ['abc…', 'abcd…', '…']);
});

test('text that just fits is not cut', () => {
  assert.equal(truncate('abcd', 4), 'abcd');
});
