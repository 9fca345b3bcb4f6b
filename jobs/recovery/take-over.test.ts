import { expect, test } from 'vitest';
import { crashesWithoutProgress, RESUMED } from './take-over.ts';

const node = (name) => ({ type: 'node', node: name });
const crash = [{ type: 'status', status: 'running' }, RESUMED, node('verify'), { type: 'check', passed: true }];
const twice = [node('verify'), ...crash, ...crash];

test('crashes count while a run only repeats itself', () => {
  expect(crashesWithoutProgress([...twice, { type: 'warning', text: 'Something else.' }])).toBe(2);
});

test('nor is it progress to pass the same nodes again, as a run does on another worker', () => {
  const fromTheTop = ['prepare', 'recall', 'code', 'verify'].map(node);
  expect(crashesWithoutProgress([...fromTheTop, RESUMED, ...fromTheTop, RESUMED, ...fromTheTop])).toBe(2);
});

test.each([node('review'), { type: 'tool' }, { type: 'status', status: 'queued' }])(
  '%o starts the count anew',
  (event) => {
    expect(crashesWithoutProgress([...twice, event, RESUMED])).toBe(1);
  },
);
