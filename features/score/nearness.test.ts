import { expect, test } from 'vitest';
import { nearnessOf } from './nearness.ts';

const goal = { tests: [], failToPass: ['test_words.py > test_ordinal'], ran: 20 };
function nearness(failing, { ran = 20, failed = failing.length } = {}) {
  const failures = failing.map((test) => ({ file: 'test_words.py', test, message: 'No' }));
  const tallies = [{ ran, failed, names: Array(10).fill('test_ordinal') }];
  return nearnessOf(undefined, undefined, { exitCode: 1, failures, tallies }, goal);
}

test('the cases of a table count one by one, though the base knew only its name', async () => {
  expect(await nearness(['test_ordinal[11]', 'test_ordinal[12]'])).toBe(0.8);
  expect(await nearness(['test_ordinal[11]', 'test_other'])).toBe(0.8);
});

test('subtests that fail as before break nothing, and a test that did not run is not mended', async () => {
  expect(await nearness(['test_ordinal'], { failed: 3 })).toBe(0);
  expect(await nearness(['test_other'], { ran: 1 })).toBeLessThan(0);
});
