import { test } from 'vitest';
import { setUpFleet } from '../fleet/support.ts';
import { held } from '../support/model.ts';
import { attempts } from '../support/sample.ts';
import { audit, expect, MARKUP, open } from './browser.ts';

test('a run says why no worker takes it, and then which one has it', async () => {
  const gate = held(attempts.clean);
  const fleet = await setUpFleet({ script: { coder: [gate.reply] } });
  const id = await fleet.api.submit();
  const page = await open(fleet.api, `/requests/${id}`);
  await expect(page.getByText('no worker takes its repository')).toContainText('Start one with');

  const { repos } = await fleet.worker({ args: ['--name', MARKUP], env: { PATH: '' } });
  const refusal = repos[0].refusal.replaceAll('`', '').split('\n')[0];
  await expect(page.getByText(refusal).locator('..')).toContainText(MARKUP);
  await audit(page, 'fleet-waiting');

  await fleet.worker({ args: ['--name', 'able'] });
  await page.getByText('On worker').getByRole('link', { name: 'able' }).click();
  const row = (table, hasText) => page.getByRole('table', { name: table }).getByRole('row').filter({ hasText });
  await expect(row('Workers', id)).toContainText(/able.*Working.*1 of 2/);
  await expect(row('Workers', 'Refusing')).toContainText(MARKUP);
  await expect(page.getByRole('region', { name: 'Refusals' })).toContainText(refusal);
  await expect(row('Queue', 'Runs').getByRole('cell')).toHaveText(['Runs', '0', '1']);
  await audit(page, 'fleet');

  await page.getByRole('link', { name: 'Requests' }).click();
  await expect(page.getByText('1 job under way, 0 waiting')).toBeVisible();
  await audit(page, 'fleet-summary');
});
