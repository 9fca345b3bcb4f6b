import { readFileSync } from 'node:fs';
import { test } from 'vitest';
import { setUpServer } from '../support/burnish.ts';
import { finish, together, write } from '../support/model.ts';
import { rowsIn } from '../support/records.ts';
import { attempts, PROFILE, SLUGIFY_COPY } from '../support/sample.ts';
import { audit, expect, MARKUP, open } from './browser.ts';

async function downloaded(page, format) {
  const started = page.waitForEvent('download');
  await page.getByRole('button', { name: `Download ${format} as JSONL` }).click();
  const file = await started;
  return { name: file.suggestedFilename(), rows: rowsIn(readFileSync(await file.path(), 'utf8')) };
}

test('a pair is compared and excluded, which takes it out of the download until it is restored', async () => {
  const submit = (code) =>
    together(write('NOTES.md', 'Profiles have links.\n'), write('src/profile.js', `// ${MARKUP}\n${code}`), finish());
  const { api } = await setUpServer({
    script: { coder: [attempts.breaking, attempts.repairing, submit(SLUGIFY_COPY), submit(PROFILE)] },
  });
  const page = await open(api, '/datasets', { mayFail: /400.*maxTokens=0/ });
  await expect(page.getByText('No pairs yet')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Download dpo as JSONL' })).toBeDisabled();

  const good = await api.run();
  const bad = await api.run({ prompt: `Link to each profile ${MARKUP}` });
  await page.reload();
  const dpo = page.getByRole('listitem', { name: 'dpo', exact: true });
  await expect(dpo).toContainText('2 rows');
  expect(await downloaded(page, 'dpo')).toMatchObject({
    name: 'dpo.jsonl',
    rows: [{ task: good.id }, { task: bad.id }],
  });

  await page.getByRole('link', { name: `Link to each profile ${MARKUP}` }).click();
  await expect(page).toHaveURL(`${api.url}/datasets/pairs/${bad.id}-1-2`);
  const rejected = page.getByRole('region', { name: 'Rejected side' });
  await expect(rejected).toContainText(MARKUP);
  await expect(rejected.locator('[data-marked]').first()).toContainText('function toHandle');
  await expect(page.getByRole('region', { name: 'Chosen side' })).toContainText('profileUrl');
  await page.getByText('1 file changed alike on both sides').click();
  await audit(page, 'datasets-pair');
  await page.getByLabel('Reason to exclude it').fill(`Too easy ${MARKUP}`);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Restore' })).toBeFocused();
  await page.keyboard.press('j');
  await expect(page.getByText('Failed test')).toBeVisible();

  await page.getByRole('link', { name: 'All pairs' }).click();
  await dpo.getByText('1 dropped (1 excluded)').click();
  expect((await downloaded(page, 'dpo')).rows).toMatchObject([{ task: good.id }]);
  expect((await downloaded(page, 'kto')).rows).toMatchObject([{ task: good.id }, { task: good.id }]);
  await page.getByRole('button', { name: 'Options' }).click();
  await audit(page, 'datasets');
  await page.getByLabel('Most tokens in a row').fill('0');
  await expect(page.getByRole('alert')).toContainText('maxTokens');
  await page.getByLabel('Most tokens in a row').fill('10');
  await expect(dpo).toContainText('over the length budget');

  await page.goto(`${api.url}/datasets/pairs/${bad.id}-1-2`);
  await expect(page.getByRole('form', { name: 'Exclusion' })).toContainText(`Too easy ${MARKUP}`);
  await page.getByRole('button', { name: 'Restore' }).click();
  await expect(page.getByRole('button', { name: 'Exclude' })).toBeVisible();
  await page.getByRole('link', { name: 'All pairs' }).click();
  expect((await downloaded(page, 'dpo')).rows).toHaveLength(2);
});
