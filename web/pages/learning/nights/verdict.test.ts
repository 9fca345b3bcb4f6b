import { expect, test } from 'vitest';
import { daysOverdue, verdictOf } from './verdict.ts';

test("a night's verdict is its worst news", () => {
  const [fine, warned, failed] = [{ warnings: [] }, { warnings: ['a', 'b'] }, { status: 'failed', warnings: [] }];
  const label = (status, ...jobs) => verdictOf({ status, jobs }).label;
  expect(label('succeeded', fine)).toBe('No job failed');
  expect(label('succeeded', fine, warned)).toBe('2 warnings');
  expect(label('unfinished', warned)).toBe('Unfinished');
  expect(label('unfinished', warned, failed)).toBe('1 job failed');
});

test('a night is overdue after two days', () => {
  const after = (now) => daysOverdue({ startedAt: '2026-03-01T02:15:00Z' }, Date.parse(now));
  expect([after('2026-03-03T02:14:00Z'), after('2026-03-03T02:15:00Z')]).toEqual([undefined, 2]);
});
