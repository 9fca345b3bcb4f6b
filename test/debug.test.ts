import { expect, test } from 'vitest';
import { MARK } from '../agents/debug/marked-lines.ts';
import { setUpServer } from './support/burnish.ts';
import { call, finish, together, write } from './support/model.ts';
import { attempts, PROFILE, SLUGIFY } from './support/sample.ts';

const LOG = `console.log('words:', words); // ${MARK}`;
const logged = (line) => write('src/slug.js', SLUGIFY.replace('  return', `  ${line}\n  return`));

test('the same failure twice starts debug mode, whose logging runs but is never committed', async () => {
  const coder = [
    attempts.breaking,
    together(write('src/profile.js', PROFILE), finish()),
    together(logged(`if (words)\n    ${LOG}`), call('run', { command: 'node test/slug.test.js' })),
    finish(),
    together(logged(LOG), finish()),
  ];
  const { api, model, repo } = await setUpServer({ script: { coder }, settings: { sandbox: 'none' } });
  const run = await api.run();
  const [, first, second, evidence, refusal] = model.requests.coder.map(({ last }) => last);

  expect(first).not.toContain(MARK);
  expect(second).toMatch(new RegExp(`Attempt 2 was rejected.*hypotheses.*${MARK}`, 's'));
  expect(evidence).toContain("words: [ 'hello', 'world' ]");
  expect(refusal).toMatch(/Not submitted.*src\/slug\.js \(line 5\)/);
  expect(run.attempts.map(({ accepted }) => accepted)).toEqual([false, false, true]);
  expect(repo.git('diff', '--name-only', run.base, run.commit)).toBe('src/profile.js');
});

test('a request or a message can ask for debug mode, and the kept work has no marked line', async () => {
  const coder = () => together(logged(LOG), write('src/profile.js', PROFILE));
  const { api, model, repo } = await setUpServer({ script: { coder } });
  const run = await api.run({ debug: true, limits: { steps: 1 } });
  expect(repo.git('diff', '--name-only', run.base, run.work)).toBe('src/profile.js');

  const plain = await api.run({ limits: { steps: 1 } });
  await api.reply(plain.id, 'Find out why.', { debug: true });
  expect(model.requests.coder.map(({ text }) => text.includes('Debug mode'))).toEqual([true, false, true]);
});
