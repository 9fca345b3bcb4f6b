import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { test } from 'vitest';
import { start } from '../support/burnish.ts';
import { scratch } from '../support/repository.ts';
import { expect, open } from './browser.ts';

test("demo --serve opens on the demo's runs, with one to answer, and Ctrl-C clears up", async () => {
  const temporary = scratch();
  const { child, exited } = start(['demo', '--serve', '--json'], { cwd: scratch(), env: { TMPDIR: temporary } });
  child.stderr.resume();
  let printed = '';
  while (!printed.endsWith('\n}\n')) printed += (await once(child.stdout, 'data'))[0];

  const page = await open(JSON.parse(printed));
  const runs = page.getByRole('region', { name: 'Runs' }).getByRole('link');
  await expect(runs).toHaveText([/bulkDiscount/, /splitBill/, /calculateGiftWrap/, /calculateShipping/]);
  await runs.first().click();
  await page.getByLabel('Your answer').fill('Yes');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('status', { name: 'Status' })).toHaveText('Succeeded');
  await expect(page.getByRole('main')).not.toContainText('has no reply');
  await page.getByRole('link', { name: 'Learning' }).click();
  await expect(page.getByRole('region', { name: 'Corrections' })).toContainText('1 slip stopped');

  await page.close();
  child.kill('SIGINT');
  expect((await exited)[0]).toBe(0);
  expect(readdirSync(temporary).filter((name) => name.startsWith('burnish'))).toEqual([]);
});
