import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { setUp, totals } from './support/burnish.ts';
import { loopbackGitHub } from './support/github.ts';
import { call, finish, held, learn, write } from './support/model.ts';
import { repository, scratch } from './support/repository.ts';
import { attempts, PROFILE } from './support/sample.ts';

// The built entry, loaded by Node itself: an import would have Vitest transform the whole bundle.
const { connect, open, Problem } = createRequire(import.meta.url)('../dist/index.js');

async function opened({ place }, options) {
  const burnish = await open({ repo: place.cwd, env: place.env, ...options });
  onTestFinished(burnish.close);
  return burnish;
}

async function all(events) {
  const seen = [];
  for await (const event of events) seen.push(event);
  return seen;
}

test('a program runs a request, answers its question, follows it, and reviews, searches and exports the result', async () => {
  const world = await setUp({ script: { coder: [call('ask_user', { question: 'Which host?' }), attempts.clean] } });
  const burnish = await opened(world);

  const { id } = await burnish.submit('Add profileUrl');
  const asked = await all(burnish.events(id));
  expect(asked).toContainEqual({
    id: expect.any(Number),
    at: expect.any(String),
    event: { type: 'question', text: 'Which host?' },
  });
  await burnish.message(id, 'None');
  const run = await burnish.wait(id);
  expect([run.status, totals(run)]).toEqual(['succeeded', [1.7]]);
  expect((await all(burnish.events(id, { after: asked.at(-1).id })))[0].event.type).toBe('message');

  expect(await burnish.review({ head: run.branch })).toMatchObject({ duplicates: [] });
  expect(await burnish.search('profileUrl', { ref: run.branch, limit: 1 })).toMatchObject([{ symbol: 'profileUrl' }]);
  expect((await burnish.brief('Change profileUrl', { ref: run.branch })).files[0].file).toBe('src/profile.js');
  const { file, rows } = await burnish.export({ format: 'rewards', out: path.join(scratch(), 'rewards.jsonl') });
  expect([rows, readFileSync(file, 'utf8')]).toEqual([1, expect.stringContaining(id)]);

  const elsewhere = await opened(world, { repo: repository({ 'a.js': '' }).root });
  await expect(elsewhere.get(id)).rejects.toMatchObject({ kind: 'not-found' });
});

test('runs wait their turn and can be cancelled meanwhile, and closing leaves the one under way to be resumed and delivered', async () => {
  const hanging = held();
  const github = await loopbackGitHub();
  const world = await setUp({
    script: { coder: [write('src/profile.js', PROFILE), hanging.reply, finish()] },
    settings: { checks: {}, delivery: { to: 'github' } },
    env: github.env,
  });
  github.host(world.repo);
  const first = await opened(world, { concurrency: 1 });
  const { id } = await first.submit('Add profileUrl');
  const later = await first.submit('Add something else');
  await hanging.reached;
  expect((await first.get(later.id)).status).toBe('queued');
  await first.cancel(later.id);
  expect((await first.wait(later.id)).status).toBe('cancelled');

  const waiting = first.wait(id).catch((error) => error.message);
  await Promise.all([first.close(), first.close()]);
  expect(await waiting).toContain('has been closed');
  await expect(first.search('slug')).rejects.toThrow('has been closed');

  const second = await opened(world);
  expect(await second.wait(id)).toMatchObject({ status: 'succeeded' });
  await second.close();
  expect(github.pulls).toHaveLength(1);
});

test('a program serves its repository, and a client has the same calls over HTTP', async () => {
  const world = await setUp({ script: { coder: [call('ask_user', { question: 'Which host?' })] } });
  const burnish = await opened(world);
  const { url, token } = await burnish.serve({ port: 0, nightly: false });
  const remote = await connect({ url, token, repo: path.basename(world.repo.root) });

  const { id } = await remote.submit('Add profileUrl');
  expect(await remote.wait(id)).toEqual({ ...(await burnish.get(id)), status: 'needs_human' });
  expect(await all(remote.events(id))).toEqual(await all(burnish.events(id)));
  expect((await remote.cancel(id)).status).toBe('cancelled');
  await expect(remote.message(id, ' ')).rejects.toThrow(Problem);
});

test("a verdict's reason teaches, in this process and over HTTP", async () => {
  const taught = ['Put URLs in src/urls.js.', 'End a URL with a slash.'];
  const world = await setUp({ script: { coder: [attempts.clean] } });
  const burnish = await opened(world);
  const { id } = await burnish.wait((await burnish.submit('Add profileUrl')).id);
  const { url, token } = await burnish.serve({ port: 0, nightly: false });

  for (const [index, runs] of [burnish, await connect({ url, token })].entries()) {
    const reason = taught[index];
    world.model.scripts.memory.push(learn({ text: reason }));
    expect(await runs.verdict(id, { accepted: false, reason })).toMatchObject({
      outcome: { verdict: false, verdictReason: reason },
      learned: [{ text: reason, source: 'correction' }],
    });
    await expect(runs.verdict(id, { accepted: 'no' })).rejects.toThrow('true or false');
  }
});

test('bad input is a Problem that holds the remedy', async () => {
  const world = await setUp();
  const burnish = await opened(world);
  const cases = [
    [() => opened(world, { repo: scratch() }), /not in a git checkout/],
    [() => opened(world, { concurency: 1 }), /Did you mean "concurrency"/],
    [() => burnish.submit(' '), /blank/],
    [() => burnish.wait('nope'), /No run has the id/],
    [() => burnish.wait({ id: 'a-whole-run' }), /Give a run's id/],
    [() => burnish.review({}), /either "diff" or "head"/],
    [() => burnish.search(''), /blank/],
    [() => burnish.export({ format: 'dpo' }), /out: is missing/],
    [() => connect('build-box'), /Invalid options/],
    [() => burnish.serve({ port: -1 }), /port/],
  ];
  for (const [attempt, message] of cases) {
    const error = await attempt().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Problem);
    expect(error.message).toMatch(message);
  }
});
