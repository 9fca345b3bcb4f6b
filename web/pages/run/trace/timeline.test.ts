import { expect, test } from 'vitest';
import { readableArguments, subjectOf } from './arguments.ts';
import { ticksOf, timelineOf } from './timeline.ts';

const HOUR = 3_600_000;
const span = (name, start, durationMs) => ({ name, startedAt: new Date(start).toISOString(), durationMs });

test('a wait for a person takes a row and no time, and a long call is no wait', () => {
  const { rows, lengthMs } = timelineOf([
    span('inner', 0, 10),
    span('late', 50_000, 10),
    span('outer', 0, 60_000),
    span('next', 60_000 + 9 * HOUR, 500),
  ]);
  expect(rows.map((row) => [row.span?.name ?? row.pauseMs, row.atMs])).toEqual([
    ['outer', 0],
    ['inner', 0],
    ['late', 50_000],
    [9 * HOUR, 60_000],
    ['next', 60_000],
  ]);
  expect(lengthMs).toBe(60_500);
});

test('the axis has round times', () => {
  const labels = (lengthMs) => ticksOf(lengthMs).map(({ label }) => label);
  expect(labels(1700)).toEqual(['0 s', '0.5 s', '1 s', '1.5 s']);
  expect(labels(HOUR / 3)).toEqual(['0 min', '5 min', '10 min', '15 min']);
});

test('arguments read as text, and those that were cut short still give their subject', () => {
  expect(readableArguments('{"path":"a \\"b\\"","content":"x\\ny","line":3}')).toBe(
    'path: a "b"\ncontent:\nx\ny\nline: 3',
  );
  const cut = '{"path":"a.js","content":"x\n[… 9 characters cut …]\n"}';
  expect(readableArguments(cut)).toBe(cut);
  expect(subjectOf({ kind: 'tool', detail: { arguments: cut } })).toBe('a.js');
});
