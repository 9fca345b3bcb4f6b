import { test } from 'vitest';
import { openDatabase } from '../../store/database.ts';
import { lessons, repositories } from '../../store/schema.ts';
import { setUpServer } from '../support/burnish.ts';
import { finish, learn, together, write } from '../support/model.ts';
import { audit, expect, MARKUP, open } from './browser.ts';

const WORDS = `We never print. Return the text instead. ${MARKUP}`;
const LESSON = 'Never call console.log: return the text.';
const GUARD = { language: 'javascript', rule: { pattern: 'console.log($$$)' } };

const writes = (file, code) => together(write(`src/${file}.js`, `// ${file}\nexport ${code};\n`), finish());
const figuresOf = (page) => page.getByRole('region', { name: 'Corrections' }).locator('dl');
const pressing = (page) => (name) => page.getByRole('button', { name, exact: true }).click();

test('a correction shows its words, its code, the slip that it stopped, and the rejection that repeats it', async () => {
  const { api, model } = await setUpServer({
    script: {
      coder: [
        writes('greet', "const greet = (name) => console.log('Hello', name)"),
        writes('greet', "const greet = (name) => 'Hello ' + name"),
        writes('count', 'const count = (pages) => console.log(pages.length)'),
        writes('count', 'const count = (pages) => process.stdout.write(String(pages.length))'),
      ],
    },
  });
  const page = await open(api, '/learning');
  const press = pressing(page);
  await expect(page.getByText('No corrections yet')).toBeVisible();
  await audit(page, 'corrections-empty');

  const first = await api.run({ prompt: 'Greet people' });
  model.scripts.memory.push(learn({ text: LESSON, paths: ['src/**'], guard: GUARD }));
  await api.reply(first.id, WORDS);
  const second = await api.run({ prompt: 'Count the pages' });

  model.scripts.memory.push(learn({ text: LESSON }));
  await page.goto(`${api.url}/requests/${second.id}`);
  await press('Reject');
  await expect(page.getByLabel('Your reason')).toBeFocused();
  expect((await api.get(`/v1/requests/${second.id}`)).outcome.verdict).toBe(false);
  await page.keyboard.type('That is printing too.');
  await audit(page, 'rejection');
  await press('Teach it');
  await expect(page.getByRole('status', { name: 'Learned' }).getByRole('link')).toHaveText(LESSON);
  await audit(page, 'rejection-learned');

  await page.getByRole('link', { name: 'Learning' }).click();
  await expect(figuresOf(page)).toContainText(/Corrections given1.*Slips stopped1.*Had to be repeated1/);
  await expect(page.getByRole('blockquote')).toHaveText(WORDS);
  await page.getByText('Show the code').click();
  const part = (name) => page.getByRole('list', { name });
  await expect(part('Learned from')).toContainText('const greet');
  await expect(part('Slips stopped').locator('[data-marked]')).toContainText('console.log(pages.length)');
  await expect(part('Said again')).toContainText(/A rejection.*That is printing too.*process\.stdout/s);
  await audit(page, 'corrections');

  await part('Slips stopped').getByRole('link', { name: 'Count the pages' }).click();
  await expect(page).toHaveURL(`${api.url}/requests/${second.id}/attempts/1`);
});

test('a lesson with a pattern shows what its guard would have flagged, and can be made advice', async () => {
  const { api, repo } = await setUpServer();
  repo.commit({ 'src/debug.js': `console.log('${MARKUP}');\n` });
  const page = await open(api, '/learning', { mayFail: /400.*\/v1\/lessons/ });
  const press = pressing(page);

  await press('Add a lesson');
  await page.getByLabel('The new lesson').fill(LESSON);
  await press('Options');
  await page.getByLabel('Only for these paths').fill('src/*.{js,mjs}, lib');
  await page.getByLabel('Language of the pattern').selectOption('JavaScript');
  await page.getByLabel('pattern to reject').fill('one(); two()');
  await press('Save');
  await expect(page.getByRole('alert')).toBeVisible();
  await page.getByLabel('pattern to reject').fill(GUARD.rule.pattern);
  await audit(page, 'lesson-new');
  await press('Save');

  const guard = page.getByRole('region', { name: 'Guard' });
  await expect(guard.getByRole('row').last()).toContainText(`src/debug.js:1console.log('${MARKUP}')`);
  await press('Make it advice');
  await expect(guard).toContainText('blocks nothing');
  await audit(page, 'lesson-guard');
  const listed = async () => (await api.get('/v1/lessons')).items;
  expect(await listed()).toMatchObject([{ paths: ['src/*.{js,mjs}', 'lib'], guard: { ...GUARD, enforced: false } }]);
  await press('Enforce it');
  await expect.poll(listed).toMatchObject([{ guard: { enforced: true } }]);
});

test('proposed lessons are accepted or declined, and code that git has lost is said to be gone', async () => {
  const { api, home } = await setUpServer();
  const db = await openDatabase(home);
  db.$client.pragma('busy_timeout = 30000');
  const [{ id: repositoryId }] = db.select().from(repositories).all();
  const code = [{ commit: 'f'.repeat(40), file: 'src/old.js', startLine: 1, endLine: 2 }];
  const url = 'https://github.example/shop/pull/7#discussion_r1';
  const citations = [{ signal: 'review-comment', at: '2026-01-05T10:00:00Z', author: 'ada', url, words: WORDS, code }];
  for (const text of ['Sort the imports.', LESSON]) {
    db.insert(lessons)
      .values({
        id: text.slice(0, 4).toLowerCase(),
        repositoryId,
        text,
        citations,
        source: 'correction',
        status: 'proposed',
        stale: true,
      })
      .run();
  }
  db.$client.close();

  const page = await open(api, '/learning');
  const proposed = page.getByRole('region', { name: 'Proposed lessons' });
  await expect(proposed.getByRole('listitem')).toHaveCount(2);
  await audit(page, 'proposed');
  await proposed.getByRole('button', { name: 'Accept' }).first().click();
  await expect(figuresOf(page)).toContainText('Corrections given1');
  await expect(proposed.getByRole('listitem')).toHaveCount(1);
  await pressing(page)('Decline');
  await expect(proposed).toContainText('Declined: Sort the imports.');
  await pressing(page)('Undo');
  await expect(proposed.getByRole('listitem')).toContainText('Sort the imports.');

  await page.getByRole('link', { name: LESSON }).first().click();
  await expect(page.getByRole('link', { name: 'A review comment' })).toHaveAttribute('href', url);
  await expect(page.getByRole('main')).toContainText(/Stale.*Git no longer has these lines/s);
});
