import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { requestOf } from '../store/request-of.ts';
import { openStore } from '../store/store.ts';
import { setUpServer, TOKEN } from './support/burnish.ts';
import { call, finish, held, together, write } from './support/model.ts';
import { attempts, PROFILE } from './support/sample.ts';

const NOTES = Object.fromEntries(
  Array.from({ length: 16 }, (_, i) => [`notes/${i}.txt`, `Note ${i} says something at some length.\n`.repeat(90)]),
);
const read = (i) => call('read_range', { path: `notes/${i}.txt` });
const isCompacted = ({ text }) => text.includes('earlier steps were dropped');
const ofType = (events, type) => events.filter((event) => event.type === type);

test('a long run is compacted, through a kill, and every request can be rebuilt from the record', async () => {
  const killed = held();
  const coder = [
    { say: 'Plan:\n1. Read the notes\n2. Write profileUrl', ...attempts.breaking },
    ...[0, 1, 2, 3].map(read),
    together(...[4, 5, 6, 7, 8, 9, 10, 11].map(read)),
    killed.reply,
    ...[12, 13, 14, 15].map(read),
    attempts.repairing,
  ];
  const { api, model, serve, home } = await setUpServer({
    script: { coder },
    files: NOTES,
    settings: { models: { coder: { name: 'openai:scripted', contextTokens: 10_000 } } },
    env: { BURNISH_MODEL: '' },
  });
  const id = await api.submit();
  await killed.reached;
  await api.kill('SIGKILL');
  const again = await serve();
  expect((await again.settled(id)).status).toBe('succeeded');

  const requests = model.requests.coder;
  const [lost] = requests.splice(6, 1);
  expect(requests[6].body).toEqual(lost.body);
  const breaks = requests.slice(1).filter(({ body }, i) => {
    const before = requests[i].body;
    return !JSON.stringify([body.tools, body.messages]).startsWith(
      JSON.stringify([before.tools, before.messages]).slice(0, -2),
    );
  });
  expect(breaks.length).toBeGreaterThan(1);
  expect(breaks).toHaveLength(ofType(await again.events(id), 'compacted').length);
  for (const { text } of breaks)
    expect(text).toMatch(/You are the Coder.*Add profileUrl.*Attempt 1 was rejected.*2\. Write profileUrl/s);
  expect(Math.max(...requests.map(({ body }) => JSON.stringify(body).length)) / 4).toBeLessThan(10_000);

  const store = await openStore(home);
  const { tools, messages } = await store.conversations.open(id, 'coder', []);
  const spans = (await store.spans.of(id)).filter(({ kind, agent }) => kind === 'model' && agent === 'coder');
  store.close();
  const rebuilt = spans.map(({ detail }) => requestOf({ tools, messages: messages.slice(0, detail.messages) }));
  expect(rebuilt.map((request) => request.messages.map(({ content }) => content).join('\n'))).toEqual(
    requests.map(({ text }) => text),
  );
  expect(rebuilt[0].tools).toEqual(requests[0].body.tools.map((tool) => tool.function));
});

test("a request is compacted on the provider's count, and for as long as it can be when the provider finds it too long", async () => {
  const tooLong = { status: 400, body: { error: { code: 'context_length_exceeded', message: 'Too many tokens' } } };
  const coder = [
    read(0),
    read(1),
    { ...read(2), inputTokens: 77_000 },
    read(3),
    tooLong,
    read(4),
    ...Array(9).fill(tooLong),
  ];
  const { api, model } = await setUpServer({ script: { coder }, files: NOTES });
  expect(await api.run()).toMatchObject({ status: 'failed', reason: expect.stringContaining('window') });

  const requests = model.requests.coder;
  expect(requests.findIndex(isCompacted)).toBe(3);
  expect(requests.at(-1).body.messages.map(({ role }) => role)).toEqual(['system', 'user', 'user']);
  expect(requests[5].text.length).toBeLessThan(requests[4].text.length);
});

test('long output can be searched, reads see the edits before them, and no secret or output is stored', async () => {
  const saved = ({ text }) => /\.burnish-output\/\w+\.txt/.exec(text)[0];
  const coder = [
    { say: `Using ${TOKEN}`, ...call('run', { command: `seq 20000; cat secret.txt; seq 20000 # ${TOKEN}` }) },
    (request) =>
      together(
        call('grep', { query: 'needle', include: saved(request) }),
        call('read_range', { path: saved(request), start: 12_345, end: 12_345 }),
        call('vector_search', { query: 'slug' }),
        call('vector_search', { query: 'title words' }),
        call('grep', { query: 'profileUrl' }),
        write('src/profile.js', PROFILE),
        call('grep', { query: 'profileUrl' }),
      ),
    finish(),
  ];
  const { api, model, repo, home } = await setUpServer({
    script: { coder },
    files: { 'secret.txt': `needle ${TOKEN}\n` },
    settings: { sandbox: 'none' },
  });
  const run = await api.run();

  expect(model.requests.coder[1].last).not.toContain('needle');
  expect(model.requests.coder[2].body.messages.slice(-7).map(({ content }) => content)).toEqual(
    [
      ':20001:needle [redacted]',
      '12345|12345',
      'slugify (',
      'slugify (',
      'No matches',
      'src/profile.js',
      'src/profile.js:3',
    ].map((text) => expect.stringContaining(text)),
  );
  expect(repo.git('diff', '--name-only', run.base, run.commit)).toBe('src/profile.js');
  expect(JSON.stringify(model.requests)).not.toContain(TOKEN);
  for (const file of readdirSync(home).filter((name) => name.startsWith('burnish.db')))
    expect(readFileSync(path.join(home, file)).includes(TOKEN)).toBe(false);
});

test('a subagent reads in a context of its own, resumes after a kill, and spends the same budget', async () => {
  const killed = held();
  const script = {
    coder: [call('subagent', { task: 'What do the notes say?' }), call('subagent', { task: 'And the rest?' })],
    subagent: [together(read(0), write('x', '')), killed.reply, { say: 'Nothing much.' }, read(1), read(2)],
  };
  const { api, model, serve } = await setUpServer({ script, files: NOTES });
  const id = await api.submit({ limits: { steps: 5 } });
  await killed.reached;
  await api.kill('SIGKILL');
  expect(await (await serve()).settled(id)).toMatchObject({
    reason: expect.stringContaining('limits.steps'),
    work: null,
  });

  const { coder, subagent } = model.requests;
  expect(subagent).toHaveLength(4);
  expect(subagent[0].tools).toEqual(['read_range', 'grep', 'list_files', 'vector_search']);
  expect(subagent[2].text).toMatch(/Note 0 says.*no tool called "write_file"/s);
  expect(subagent[2].text).not.toContain('profileUrl');
  expect(coder[1].last).toBe('Nothing much.');
  expect(coder[1].text).not.toContain('1|Note 0');
});

test('text is in the events while its reply is under way, scrubbed, and nothing runs until the reply is whole', async () => {
  const rest = held();
  async function* stream() {
    yield `I will use ${TOKEN.slice(0, 9)}`;
    await rest.reply();
    yield `${TOKEN.slice(9)} now.`;
  }
  const { api, home } = await setUpServer({ script: { coder: [{ stream, ...attempts.clean }] } });
  const id = await api.submit();
  await rest.reached;
  const store = await openStore(home);
  await expect
    .poll(() => store.events.ofTypes(id, ['token', 'said', 'tool']), { timeout: 30_000 })
    .toMatchObject([{ text: 'I will use ' }]);
  store.close();

  rest.open();
  const events = await api.events(id);
  expect(
    ofType(events, 'token')
      .map(({ text }) => text)
      .join(''),
  ).toBe('I will use [redacted] now.');
  expect(ofType(events, 'said')).toMatchObject([{ text: 'I will use [redacted] now.' }]);
});
