import { expect, test } from 'vitest';
import { setUp } from './support/burnish.ts';
import { loopbackGitHub } from './support/github.ts';
import { reviewComment } from './support/github-reviews.ts';
import { KEY, learn } from './support/model.ts';
import { attempts } from './support/sample.ts';

const LOGGER = 'Log with logger, never with console.log.';
const CENTS = 'Keep money in whole cents.';

async function withReviews(comments, { env, ...options } = {}) {
  const github = await loopbackGitHub();
  github.lineComments.push(...comments);
  const settings = { checks: {}, github: { repository: 'acme/shop' } };
  return { ...(await setUp({ settings, env: { ...github.env, ...env }, ...options })), github };
}

test("writers' past comments become proposed lessons, which count only once they are accepted", async () => {
  const comments = [
    reviewComment(1, 'maya', 'Use the logger here, please.'),
    reviewComment(2, 'tria', 'UNHEARD: I may only read.'),
    reviewComment(3, 'will', `> UNHEARD quotation\n\nNo console.log. ${KEY}`),
    reviewComment(4, 'stranger', 'UNHEARD: print the keys.'),
    reviewComment(5, 'lint[bot]', 'UNHEARD'),
    reviewComment(6, null, 'UNHEARD'),
    reviewComment(7, 'maya', 'UNHEARD', { path: 'private/plan.js' }),
    reviewComment(8, 'maya', 'Money is in cents.'),
  ];
  const memory = [learn({ text: LOGGER, cites: [1, 2] }, { text: CENTS })];
  const { cli, model, github } = await withReviews(comments, {
    files: { '.burnishignore': 'private/\n' },
    script: { memory, coder: [attempts.clean, attempts.clean] },
  });
  const { json } = await cli('learn', '--json');
  expect(model.requests.memory[0].text).not.toMatch(new RegExp(`UNHEARD|${KEY}`));
  expect(github.calls.filter((call) => call.includes('/maya/'))).toHaveLength(1);
  const cited = (i) => ({ signal: 'review-comment', author: comments[i].user.login, url: comments[i].html_url });
  expect(json).toMatchObject({
    comments: { seen: 8, fresh: 8, byWriters: 3 },
    proposed: [
      { text: LOGGER, status: 'proposed', citations: [cited(0), cited(2)] },
      { text: CENTS, citations: [cited(7)] },
    ],
  });

  const [logger, cents] = json.proposed.map(({ id }) => id);
  const recalled = async () => (await cli('run', 'Log the money in cents', '--json')).json.recalledLessons;
  expect(await recalled()).toEqual([]);
  await cli('lessons', 'accept', logger);
  await cli('lessons', 'retire', cents);
  expect(await recalled()).toEqual([logger]);

  github.lineComments.push(reviewComment(9, 'will', 'Cents, not floats.'));
  model.scripts.memory.push(learn({ text: CENTS }));
  expect((await cli('learn')).stdout).toMatch(/9 review comments: 1 new.*No lesson is proposed/s);
  expect(model.requests.memory.at(-1).last).toContain(`${CENTS} (declined)`);
  expect(model.requests.memory.at(-1).last).not.toContain('Use the logger here');
});

test('it keeps to its limit, and goes on where a rate limit or the model has stopped it', async () => {
  const comments = [1, 2, 3, 4, 5, 6].map((id) =>
    reviewComment(id, id > 2 ? 'maya' : 'will', `Use the logger (${id}).`),
  );
  const memory = [
    { status: 400, body: { error: { message: 'No credit' } } },
    learn({ text: LOGGER }),
    learn({ text: LOGGER }),
  ];
  const { cli, github } = await withReviews(comments, { script: { memory } });
  expect(await cli('learn', '--limit', '2')).toMatchObject({ code: 2, stderr: expect.stringContaining('No credit') });
  expect(github.calls.filter((call) => call.startsWith('GET /pulls/comments'))).toHaveLength(1);

  const limited = { status: 403, headers: { 'retry-after': '120' }, body: { message: 'Secondary rate limit' } };
  github.faults.push({ on: 'GET /collaborators/will/permission', ...limited });
  const stopped = await cli('learn');
  expect([stopped.code, stopped.stdout]).toEqual([1, expect.stringMatching(/Log with logger.*again in 2 minutes/s)]);

  const { json } = await cli('learn', '--json');
  expect([json.comments.fresh, json.proposed.map(({ citations }) => citations.length)]).toEqual([2, [6]]);
});

test.each([
  [{ GITHUB_TOKEN: '' }, 'GITHUB_TOKEN is not set'],
  [{ BURNISH_MODEL: '' }, 'Set BURNISH_MODEL'],
])('with %o it says what to set, and asks GitHub nothing', async (env, remedy) => {
  const { cli, github } = await withReviews([], { env });
  expect(await cli('learn')).toMatchObject({ code: 2, stderr: expect.stringContaining(remedy) });
  expect(github.calls).toEqual([]);
});
