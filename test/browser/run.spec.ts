import { test } from 'vitest';
import { setUpServer } from '../support/burnish.ts';
import { call, held, learn } from '../support/model.ts';
import { attempts } from '../support/sample.ts';
import { fixes, setUpSuite } from '../support/suite.ts';
import { audit, expect, MARKUP, open } from './browser.ts';
import { proxyTo } from './proxy.ts';

/** Headless Chromium never hides a tab. */
const setHidden = (page, isHidden) =>
  page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${isHidden}, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'))`);

test('a request is watched across a dropped connection, answered, approved, judged, followed up and cancelled', async () => {
  const [midSentence, afterTheCut, followingUp] = [held(), held(call('grep', { query: 'slugify' })), held()];
  async function* stream() {
    yield `I will read ${MARKUP} `;
    await midSentence.reply();
    yield 'first.';
  }
  const coder = [
    call('grep', { query: 'profileUrl' }),
    { ...call('grep', { query: 'words' }), stream },
    afterTheCut.reply,
    call('ask_user', { question: `Under which path? ${MARKUP}` }),
    call('run', { command: 'touch one\u202Eowt' }),
    call('run', { command: 'printf "%s-%s" it ran' }),
    attempts.duplicate,
    attempts.clean,
    followingUp.reply,
    call('ask_user', { question: 'Which name?' }),
  ];
  const script = { coder, memory: [learn({ text: 'Make slugs with slugify from src/slug.js.' })] };
  const { api, model } = await setUpServer({ script, settings: { sandbox: 'ask' } });
  const network = await proxyTo(api);
  const page = await open(api, '/', { link: network.link, mayFail: /net::ERR_|404.*no-such-run/ });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const status = page.getByRole('status', { name: 'Status' });
  const activity = page.getByRole('region', { name: 'Activity' });
  const steps = activity.getByRole('listitem').filter({ hasText: /^coder/ });
  const reply = page.getByRole('form', { name: 'Message to the Coder' });
  const place = page.locator('[aria-current=step]');

  await page.getByLabel('What should Burnish build?').fill(`Add profileUrl ${MARKUP}\n\nMake it from the slug.`);
  await button('Options').click();
  await page.getByLabel('May remove tests').check();
  await button('Submit').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`Add profileUrl ${MARKUP}`);
  await expect(steps).toContainText(['grep profileUrl', `I will read ${MARKUP}`]);
  await expect(place).toHaveText('code, under way');
  const id = page.url().split('/').at(-1);
  await page.getByLabel('Steer the Coder').fill('Under /people');

  network.cut();
  await expect(status).toContainText('Reconnecting');
  midSentence.open();
  await afterTheCut.reached;
  network.mend();
  await expect(status).toHaveText('Running');
  afterTheCut.open();
  await expect(reply).toContainText(`The Coder asksUnder which path? ${MARKUP}`);
  await expect(steps).toHaveText([/grep +profileUrl/, /<\/b> first\./, /grep +words/, /grep +slugify/, /ask_user/]);
  await expect(place).toHaveText('code, stopped here');

  await page.reload();
  await expect(page.getByLabel('Your answer')).toHaveValue('Under /people');
  await button('Options (set)').click();
  await expect(page.getByLabel('May remove tests')).toBeChecked();
  await page.getByLabel('May remove tests').uncheck();
  await button('Answer').click();
  await expect(reply.locator('pre', { hasText: 'touch one' }).locator('[data-name="U+202E"]')).toBeVisible();
  await page.getByLabel('What to do instead').fill('yes');
  await audit(page, 'run-approval');
  await button('Refuse').click();
  await expect(reply).toContainText('printf');
  expect(model.requests.coder.at(-1).text).toMatch(/Under \/people.*did not approve/s);
  await button('Approve').click();

  await expect(status).toHaveText('Succeeded');
  await expect(page.getByText(`git merge burnish/${id}`)).toBeVisible();
  await expect(page.getByText('sent back once')).toBeVisible();
  await expect(activity.getByRole('link')).toHaveText(['Attempt 1', 'Attempt 2', /^Make slugs/]);
  await button('Accept').click();
  await expect(button('Accept')).toHaveAttribute('aria-pressed', 'true');
  expect((await api.get(`/v1/requests/${id}`)).outcome.verdict).toBe(true);
  expect((await api.get(`/v1/requests/${id}/overview`)).switches.allowLostTests).toBe(false);
  await activity.locator('summary', { hasText: 'printf' }).click();
  await expect(activity).toContainText('it-ran');
  await audit(page, 'run');

  await page.getByRole('link', { name: 'See it in the trace' }).click();
  await expect(page.getByRole('region', { name: 'Span' })).toContainText('it-ran');
  await expect(page.getByRole('button', { name: /^run printf/ })).toHaveAttribute('aria-expanded', 'true');
  await audit(page, 'run-trace');

  await page.getByLabel('Follow up').fill('Name it better');
  await page.keyboard.press('Control+Enter');
  await followingUp.reached;
  await expect(place).toHaveText('code, under way');
  const hungUp = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/events'));
  await setHidden(page, true);
  await hungUp;
  await setHidden(page, false);
  await button('Cancel the run').click();
  await expect(status).toHaveText('Cancelled');
  await expect(status.locator('..')).toContainText('Delivered');

  await api.reply(id, 'Go on, says someone else');
  await expect(reply).toContainText('The Coder asksWhich name?');

  await page.goto(new URL('/requests/no-such-run', network.link).href);
  await expect(page.getByText('This server has no such run')).toBeVisible();
});

test("an eval's trial leads to its eval, and offers no message, verdict or merge", async () => {
  const { cli, serve } = await setUpSuite({ script: { coder: [fixes.right] }, settings: { checks: {} } });
  const [{ json }, api] = await Promise.all([cli('eval', 'run', '--repeats', '1', '--json'), serve()]);
  const page = await open(api, `/requests/${json.trials[0].runId}`);
  await expect(page.getByRole('link', { name: `eval ${json.id}` })).toBeVisible();
  await expect(page.getByRole('button', { name: /Accept|Follow up|Copy/ })).toHaveCount(0);
});
