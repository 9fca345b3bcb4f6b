import { rmSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { setUp, setUpServer, TOKEN } from '../support/burnish.ts';
import { call, finish, together, write } from '../support/model.ts';
import { repository } from '../support/repository.ts';
import { attempts, SAMPLE } from '../support/sample.ts';
import { audit, expect, MARKUP, open } from './browser.ts';

test('the printed link signs in and leaves no code behind; without it, the token does', async () => {
  const { api } = await setUpServer();
  const page = await open(api, '/', { mayFail: /401/ });
  await expect(page.getByText('No requests yet')).toBeVisible();
  expect(page.url()).toBe(`${api.url}/`);
  await audit(page, 'requests-empty');
  await page.reload();
  await page.getByRole('button', { name: 'Sign out' }).click();

  await page.goto(api.dashboard.slice(0, -3));
  await expect(page.getByRole('alert')).toContainText('cut short');
  await expect(page).toHaveTitle('Sign in · Burnish');
  await audit(page, 'sign-in');
  await page.getByLabel('Token').fill('a guess');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText("not this server's token");
  await page.getByLabel('Token').fill(` ${TOKEN} `);
  await page.keyboard.press('Enter');
  await expect(page.getByText('No requests yet')).toBeVisible();
});

test('a read token is shown what it can read and no way to change it, until it is revoked', async () => {
  const { api, cli } = await setUpServer({ script: { coder: [call('ask_user', { question: 'Under which path?' })] } });
  const { id } = await api.run();
  const { token } = (await cli('tokens', 'create', 'wall', '--scope', 'read', '--json')).json;
  const page = await open(api, `/requests/${id}`, { link: api.url, mayFail: /401/ });
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await expect(page.getByText('wall, read only')).toBeVisible();
  await expect(page.getByText(/^Asked .* by admin$/)).toBeVisible();
  await expect(page.getByRole('heading', { name: 'The Coder asks' })).toBeVisible();
  await expect(page.getByRole('button', { name: /^(Answer|Cancel the run)$/ })).toHaveCount(0);
  await audit(page, 'read-only');

  await cli('tokens', 'revoke', 'wall');
  await expect(page).toHaveTitle('Sign in · Burnish', { timeout: 10_000 });
});

test('runs that wait for a person come first, and the filters live in the URL', async () => {
  const question = call('ask_user', { question: `Under which path? ${MARKUP}` });
  const { serve, repo } = await setUp({ script: { coder: [question, attempts.clean, { status: 400, body: {} }] } });
  const other = path.basename(repository(SAMPLE).root);
  const api = await serve('--repo', repo.root, '--repo', path.join(repo.root, '..', other));
  await api.run({ repo: repo.root, prompt: `Link to each profile ${MARKUP}` });
  await api.run({ repo: repo.root, prompt: 'Add profileUrl for ÉMILE, 100% of the time\n\nUse the slug.' });
  await api.run({ repo: other, prompt: 'Export the orders' });

  const page = await open(api);
  const runs = page.getByRole('region', { name: 'Runs' }).getByRole('link');
  await expect(runs).toHaveText([`Link to each profile ${MARKUP}`, 'Export the orders', /^Add profileUrl.*time$/]);
  await expect(page.getByRole('definition')).toContainText(['1 delivered', '1 waiting', '1 failed', '33%']);
  await audit(page, 'requests');

  await page.keyboard.press('/');
  await page.keyboard.type('100% émile');
  await expect(runs).toHaveText([/^Add profileUrl/]);
  await page.reload();
  await expect(runs).toHaveText([/^Add profileUrl/]);
  await page.getByLabel('Status').selectOption('Failed');
  await expect(page.getByText('No request matches')).toBeVisible();
  await page.getByLabel('Repository', { exact: true }).selectOption(other);
  await expect(runs).toHaveText(['Export the orders']);
});

test('an address with an unknown repository says so once, and leads to the same page of a known one', async () => {
  const { api, repo } = await setUpServer();
  const page = await open(api, `/datasets/pairs?repo=${encodeURIComponent(MARKUP)}`, { mayFail: /400/ });
  await expect(page.getByText('does not work on')).toHaveText([`This server does not work on "${MARKUP}".`]);
  await audit(page, 'unknown-repository');

  const name = path.basename(repo.root);
  await page.getByRole('main').getByRole('link', { name }).click();
  await expect(page).toHaveTitle('Datasets · Burnish');
  await expect(page).toHaveURL(`${api.url}/datasets?repo=${name}`);
});

test('a repository goes by any name that the server takes, such as its path with a trailing slash', async () => {
  const { api, repo } = await setUpServer();
  const page = await open(api, `/health/experiments?repo=${encodeURIComponent(`${repo.root}/`)}`);
  await expect(page.getByText('No experiments yet')).toBeVisible();
  await expect(page.getByLabel('Challenger')).toBeVisible();
});

test('a refused request keeps its words and says what to mend, and a lost server is told of', async () => {
  const { api, repo } = await setUpServer();
  const page = await open(api, '/', { mayFail: /400|net::ERR_/ });
  await expect(page.getByText('No requests yet')).toBeVisible();
  await page.keyboard.press('n');
  await page.keyboard.type('Add profileUrl');
  await page.getByRole('button', { name: 'Options' }).click();
  await page.getByLabel('Base').fill('no-such-branch');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('alert')).toContainText('no-such-branch');
  await audit(page, 'requests-refused');
  await page.reload();
  await expect(page.getByLabel('What should Burnish build?')).toHaveValue('Add profileUrl');

  rmSync(repo.root, { recursive: true });
  await page.getByRole('button', { name: 'Submit' }).click();
  await expect(page.getByRole('alert')).toContainText('is gone');

  await api.kill('SIGKILL');
  await expect(page.getByText('this may be out of date')).toBeVisible();
});

test("a migration's pilot waits among the requests, and is approved on its run's page", async () => {
  const files = { 'lib/a.js': 'export var a = 1;\n', 'lib/b.js': 'export var b = 1;\n' };
  const coder = ['a', 'b'].map((name) => together(write(`lib/${name}.js`, `export const ${name} = 1;\n`), finish()));
  const { api, cli } = await setUpServer({ script: { coder }, files });
  const { id, batches } = (await cli('batch', 'Use const', '--files', 'lib/*.js', '--size', '1', '--json')).json;
  expect((await cli('show', batches[0].runId)).stdout).toContain(`burnish batch show ${id}`);

  const page = await open(api);
  await expect(page.getByText('1 waiting')).toBeVisible();
  await page.getByText('approve its pilot').getByRole('link').click();
  await page.getByRole('button', { name: 'Approve the pilot' }).click();
  await expect.poll(async () => (await api.get(`/v1/migrations/${id}`)).status).toBe('complete');
});
