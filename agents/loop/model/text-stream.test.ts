import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createSecrets } from '../../../config/secrets/scrub.ts';
import { asWritten, fitForRecord } from './reply.ts';
import { textStream } from './text-stream.ts';

const PHRASE = 'correct "horse" battery';
const BLOCK = [
  '-----BEGIN RSA PRIVATE',
  ` KEY-----\n${'QUJD'.repeat(10)}\n${'REVG'.repeat(10)}\n-----END RSA PRIVATE KEY-----`,
].join('');
const secrets = createSecrets({ API_KEY: 'canary-12345', DB_PASSWORD: PHRASE });

function streamed(chunks: string[]) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const batches: string[] = [];
  const stream = textStream(secrets, async (text) => void batches.push(text));
  for (const chunk of chunks) {
    stream.add(chunk);
    vi.runAllTimers();
  }
  return { stream, batches };
}

it('streamed text is scrubbed as the whole would be, wherever it is split', () => {
  const pieces = fc.constantFrom('canary-12345', PHRASE, BLOCK, `sk-${'a1'.repeat(20)}`, 'correct', 'word', ' ', '\n');
  const holds = (parts: string[], size: number) => {
    const text = parts.join(' ');
    const { stream, batches } = streamed(text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []);
    void stream.end();
    expect(batches.join('')).toBe(secrets.scrub(text));
  };
  fc.assert(fc.property(fc.array(pieces), fc.integer({ min: 1, max: 30 }), holds), { seed: 4, numRuns: 200 });
});

it('words are shown as they come, and the start of a secret is not when the reply breaks off', () => {
  const { stream, batches } = streamed(['The key ', 'is canary-1']);
  stream.abandon();
  expect(batches).toEqual(['The key ', 'is ']);
});

it('a reply is stored without secrets, also escaped ones, and without an id that was used before', () => {
  const toolCalls = [
    { id: 'old', name: 'run', arguments: JSON.stringify({ command: `login ${PHRASE}` }) },
    { id: 'b', name: 'run', arguments: '{"command": "canary-12345' },
    { id: 'c', name: 'run', arguments: '{ "command": "ls" }' },
  ];
  const reply = {
    role: 'assistant',
    content: 'canary-12345',
    toolCalls,
    echo: { model: 'm', data: [PHRASE] },
  } as const;
  const stored = fitForRecord(reply, [{ role: 'tool', callId: 'old', content: '' }], secrets);

  expect(JSON.stringify(stored)).not.toMatch(/canary|horse|"old"/);
  expect(stored.toolCalls[0]).toMatchObject({ arguments: '{"command":"login [redacted]"}', scrubbed: true });
  expect(stored.toolCalls[2]).toEqual(toolCalls[2]);
});

it('a call can run as it was written, and never as it was stored', () => {
  const call = { id: 'a', name: 'run', arguments: '{"command":"login canary-12345"}' };
  const [stored] = fitForRecord({ role: 'assistant', content: '', toolCalls: [call] }, [], secrets).toolCalls;
  expect(asWritten(stored)).toMatchObject(call);
  expect(asWritten(structuredClone(stored))).toBeUndefined();
});

it('what only looks like a key stays in a call, and in encrypted reasoning', () => {
  const key = `AIza${'Qk9'.repeat(20)}`;
  const toolCalls = [{ id: 'a', name: 'write_file', arguments: JSON.stringify({ content: key }) }];
  const reply = { role: 'assistant', content: '', toolCalls, echo: { model: 'm', data: `gAAA/${key}+x` } } as const;
  expect(fitForRecord(reply, [], secrets)).toEqual(reply);
});
