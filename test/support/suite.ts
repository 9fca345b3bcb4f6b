import { onTestFinished } from 'vitest';
import { openProject } from '../../jobs/project.ts';
import { openStore } from '../../store/store.ts';
import { setUp } from './burnish.ts';
import { finish, together, write } from './model.ts';
import { SLUG_TEST, SLUGIFY } from './sample.ts';

const SHOUT = 'export const shout = (title) => title.toUpperCase();\n';
const HIDDEN_TEST = `${SLUG_TEST.replace('{ slugify }', '{ shout, slugify }')}
test('shouts a secret word', () => {
  assert.equal(shout('hi'), 'HI');
});
`;

const ending = (code) => together(write('src/slug.js', SLUGIFY + code), finish('Add shout'));
/** Both pass the visible tests and the review. */
export const fixes = { right: ending(SHOUT), wrong: ending(SHOUT.replace('toUpperCase', 'toLowerCase')) };

/** `setUp`, with a fix in the history and the suite `main` made from it. Each of `tasks` changes that task. */
export async function setUpSuite({ tasks = [{}], ...options } = {}) {
  const world = await setUp(options);
  const { repo, home, place } = world;
  const base = repo.git('rev-parse', 'HEAD');
  repo.save({ 'src/slug.js': SLUGIFY + SHOUT, 'test/slug.test.js': HIDDEN_TEST });
  repo.git('commit', '--quiet', '--all', '--message', 'Add shout');

  const store = await openStore(home);
  onTestFinished(store.close);
  const open = () => openProject({ store, env: { PATH: process.env.PATH, ...place.env } }, repo.root);
  const task = {
    source: 'commit',
    prompt: 'Add shout beside slugify, to put a title in capitals',
    base,
    solution: repo.git('rev-parse', 'HEAD'),
    tests: [{ path: 'test/slug.test.js', content: HIDDEN_TEST }],
    failToPass: ['shouts a secret word'],
    touched: ['src/slug.js'],
    split: 'train',
    runId: null,
    knownUntil: new Date().toISOString(),
  };
  const key = { repositoryId: await store.repositories.idOf(repo.root), suite: 'main' };
  for (const [i, own] of tasks.entries()) await store.suites.save(key, { ...task, id: `task-${i + 1}`, ...own });
  return { ...world, store, open, task };
}
