import { test } from 'vitest';
import { setUpServer } from '../support/burnish.ts';
import { finish, learn, together, write } from '../support/model.ts';
import { attempts } from '../support/sample.ts';
import { audit, expect, MARKUP, open } from './browser.ts';

const TAUGHT = `Make a slug with slugify. ${MARKUP}`;
const EDITED = `Import slugify for every slug. ${MARKUP}`;

test("the trends are the runs' figures, a night runs on request, and a lesson is pinned, edited and retired", async () => {
  const limit = together(write('src/limit.js', 'export const LONGEST_SLUG = 60;\n'), finish('Limit slugs'));
  const { api, repo } = await setUpServer({
    script: { coder: [attempts.duplicate, attempts.clean, limit], memory: [learn({ text: TAUGHT })] },
  });
  const first = await api.run();
  const second = await api.run();
  repo.git('merge', '--ff-only', second.branch);
  const page = await open(api, '/learning');
  const press = (name) => page.getByRole('button', { name, exact: true }).click();

  await expect(page.getByText('No night has run yet')).toBeVisible();
  await press('Run the night now');
  await expect(page.getByRole('region', { name: 'Last night' })).toContainText(
    /\d warnings.*1 of 2 delivered.*Too few rows.*Wrote and checked/,
  );
  const figures = ['1.37 over 3 attempts', '50% of 2 runs', '33% of 3 attempts', '100% over 1 landed run'];
  await expect(page.locator('figcaption')).toContainText(figures);
  const chart = page.getByRole('slider', { name: 'First-try rate by day' });
  await chart.focus();
  await expect(chart).toContainText('50% of 2 runs');

  const list = page.getByRole('region', { name: 'Lessons', exact: true });
  const lessons = async () => (await api.get('/v1/lessons')).items;
  await press('Pin');
  await expect.poll(lessons).toMatchObject([{ text: TAUGHT, pinned: true, runId: first.id }]);
  await press('Edit');
  await page.getByLabel('The lesson').fill(EDITED);
  await audit(page, 'learning');
  await press('Save');
  await expect(list.getByRole('link', { name: EDITED })).toBeVisible();
  const [edited, old] = await lessons();
  expect([edited, old]).toMatchObject([{ text: EDITED }, { text: TAUGHT, uses: 1, replacedBy: edited.id }]);

  await page.getByRole('button', { name: 'Retire' }).dblclick();
  await expect(page.getByText('No active lessons')).toBeVisible();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(list.getByRole('link', { name: EDITED })).toBeVisible();
  await press('Retire');
  await expect.poll(lessons).toMatchObject([{ id: edited.id, retiredBecause: 'person' }, { id: old.id }]);

  await page.getByLabel('Status').selectOption('Retired');
  await page.getByRole('link', { name: TAUGHT }).click();
  await expect(page.getByRole('row').last()).toContainText(`${second.prompt}SucceededShown`);
  await audit(page, 'lesson');

  for (let i = 0; i < 19; i++) await api.post('/v1/lessons', { text: `Mind rule ${i}.` });
  await page.goto(`${api.url}/learning?status=all`);
  await list.getByRole('button', { name: 'Show more' }).click();
  await expect(page.getByRole('link', { name: TAUGHT })).toBeVisible();
  await expect(page.getByRole('button', { name: 'That is all' })).toBeFocused();

  await page.goto(`${api.url}/learning/nights`);
  await expect(page.getByRole('main')).toContainText('warnings');
  await audit(page, 'nights');
});
