import { test } from 'vitest';
import { setUpServer } from '../support/burnish.ts';
import { approve, call, finish, together, write } from '../support/model.ts';
import { PROFILE, SLUG_TEST, SLUGIFY, SLUGIFY_COPY } from '../support/sample.ts';
import { audit, expect, MARKUP, open } from './browser.ts';

const NAME = 'src/<img src=x onerror=alert(1)> é.js';

const selectionOf = (locator) =>
  locator.evaluate((element) => {
    getSelection().selectAllChildren(element);
    return getSelection().toString();
  });

test('an attempt shows why it was rejected, markup stays text, and a long diff can be read to its end', async () => {
  const rows = Array.from({ length: 5000 }, (_, index) => `export const row${index + 1} = ${index};\n`);
  const careless = together(
    write(NAME, `// ${MARKUP}\n\n${SLUGIFY_COPY}// admin\u202e only`),
    write('src/slug.js', SLUGIFY.replace('A slug needs a letter', 'A slug needs a letter or a digit')),
    write('test/slug.test.js', `${SLUG_TEST}\ntest('escapes a handle', () => assert.fail('${MARKUP}'));\n`),
    finish(`Add toHandle ${MARKUP}`),
  );
  const mended = together(
    call('run', { command: 'rm src/*img*' }),
    write('test/slug.test.js', SLUG_TEST),
    write('src/profile.js', `${PROFILE}export const icon = '${'A'.repeat(3000)}Z';\n`),
    write('src/rows.js', rows.join('')),
    finish('Add profileUrl'),
  );
  const reviewer = [approve({ comments: [{ file: 'src/profile.js', line: 3, text: `Encode it ${MARKUP}` }] })];
  const { api } = await setUpServer({ script: { coder: [careless, mended], reviewer } });
  const { id } = await api.run();
  const page = await open(api, `/requests/${id}/attempts`);
  const region = (name) => page.getByRole('region', { name, exact: true });

  await expect(region("The Reviewer's comments")).toContainText(`src/profile.js:3Encode it ${MARKUP}`);
  await expect(region('Duplicates')).toHaveCount(0);
  const long = region('Diff of attempt 2');
  await long.getByRole('button', { name: /more characters/ }).click();
  await expect(long.getByRole('insertion').filter({ hasText: "AZ';" })).toBeVisible();
  expect(await long.getByRole('insertion').count()).toBeLessThan(500);
  await long.getByText('row5000 = 4999').scrollIntoViewIfNeeded();
  await expect(long.getByRole('insertion').filter({ hasText: 'row5000 = 4999' })).toBeVisible();
  await long.getByText('src/rows.js').click();
  await expect(long.getByText('src/rows.js')).toBeInViewport();
  await expect(long.getByText('row5000')).toBeHidden();

  await page.getByRole('link', { name: 'Attempt 1 Rejected' }).click();
  await expect(page).toHaveURL(/attempts\/1$/);
  await expect(region('Attempt 1')).toContainText('Penalty−0.5For failing tests, duplication');
  await expect(region('The test check failed').getByRole('listitem')).toHaveText(
    `escapes a handletest/slug.test.js:9AssertionError: ${MARKUP}`,
  );

  const [copy, original] = ['Copy', 'Original'].map((side) => region('Duplicates').getByRole('figure', { name: side }));
  await expect(copy).toContainText(`${NAME}:3export function toHandle(name)`);
  await expect(original).toContainText('src/slug.js:1export function slugify(title)');
  const [left, right] = [await copy.boundingBox(), await original.boundingBox()];
  expect([right.y, right.x > left.x]).toEqual([left.y, true]);
  await expect(region('Duplicates')).toContainText("import { slugify } from './slug.js';");

  const file = region('Diff of attempt 1').getByRole('group').filter({ hasText: NAME });
  await file.scrollIntoViewIfNeeded();
  await expect(file.locator('.hljs-comment').first()).toHaveText(`// ${MARKUP}`);
  await expect(file.locator('[data-name="U+202E"]')).toHaveCount(1);
  expect(await selectionOf(file)).toContain(`// ${MARKUP}\n\n${SLUGIFY_COPY}// admin\u202e only`);
  await page.evaluate('getSelection().empty(); scrollTo(0, 0)');
  await audit(page, 'attempts');
});
