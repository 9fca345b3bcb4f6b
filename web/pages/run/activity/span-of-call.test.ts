import { expect, test } from 'vitest';
import { spanOfCall } from './span-of-call.ts';

const READ = { agent: 'coder', name: 'read', errorClass: null };
const span = (id, path, more) => ({
  ...READ,
  id,
  kind: 'tool',
  startedAt: '1',
  detail: { arguments: JSON.stringify({ path }) },
  ...more,
});

test('each call finds its own span, past reads that ended out of order, repeats, and one that was aborted', () => {
  const events = ['a', 'ab', 'a', 'cut', 'a'].map((subject, id) => ({
    id,
    at: '2',
    event: { ...READ, type: 'tool', subject },
  }));
  const spans = [
    span(10, 'a', { errorClass: 'UserAborted' }),
    span(11, 'ab'),
    span(12, 'a'),
    span(13, 'a'),
    span(14, '…'),
    span(15, 'a', { startedAt: '3' }),
  ];
  expect(events.map(({ id }) => spanOfCall(id, events, spans)?.id)).toEqual([12, 11, 13, 14, undefined]);
});
