import { expect, test } from 'vitest';
import { setUpServer } from './support/burnish.ts';
import { call, together } from './support/model.ts';
import { attempts } from './support/sample.ts';

const NOTES = Object.fromEntries(
  Array.from({ length: 8 }, (_, i) => [
    `notes/${i}.txt`,
    `Note ${i} says something, ${'and more, '.repeat(12)}\n`.repeat(300),
  ]),
);
const read = (i) => call('read_range', { path: `notes/${i}.txt` });
const tokensIn = ({ body }) => JSON.stringify(body).length / 4;
const TOO_LONG = { status: 400, body: { error: { code: 'context_length_exceeded', message: 'Too many tokens' } } };

/** A model with a window of `tokens`, which asks for notes until it has seen the start of each. */
function reader(tokens, { atOnce }) {
  let unseen = [0, 1, 2, 3, 4, 5, 6, 7];
  return (request) => {
    if (tokensIn(request) > tokens) return TOO_LONG;
    unseen = unseen.filter((i) => !request.text.includes(`1|Note ${i}`));
    return unseen.length > 0 ? together(...unseen.slice(0, atOnce).map(read)) : attempts.clean;
  };
}

test('a server whose window is smaller than it was said to be is sent less from its first refusal on', async () => {
  const { api, model } = await setUpServer({ script: { coder: reader(5000, { atOnce: 1 }) }, files: NOTES });
  const run = await api.run();

  expect([run.status, run.reason]).toEqual(['succeeded', null]);
  expect(model.requests.coder.filter((request) => tokensIn(request) > 5000).length).toBeLessThan(4);
  expect(model.requests.coder[2].text).toContain('did not fit');
  expect(await api.events(run.id)).toContainEqual(
    expect.objectContaining({ type: 'warning', text: expect.stringContaining('contextTokens') }),
  );
});

test('the results of eight reads are cut to what a long request leaves of the window, so that they are seen', async () => {
  const { api, model } = await setUpServer({
    script: { coder: reader(12_000, { atOnce: 8 }) },
    files: NOTES,
    settings: { models: { coder: { name: 'openai:scripted', contextTokens: 12_000 } } },
    env: { BURNISH_MODEL: '' },
  });
  const run = await api.run({ prompt: `Add profileUrl. ${'It matters. '.repeat(2200)}` });

  expect([run.status, run.reason]).toEqual(['succeeded', null]);
  expect(model.requests.coder).toHaveLength(2);
});
