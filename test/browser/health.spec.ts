import { test } from 'vitest';
import { setUp } from '../support/burnish.ts';
import { call, KEY } from '../support/model.ts';
import { traces } from '../support/traces.ts';
import { audit, expect, MARKUP, open } from './browser.ts';
import { addEvals, addExperiments, addFailures } from './health-records.ts';

const ENV = { BURNISH_MODEL: 'openai:scripted', OPENAI_API_KEY: KEY };
const SETTINGS = { sandbox: 'none', checks: {}, profiles: { careful: { prompt: `Be careful ${MARKUP}` } } };

const percent = (share) => `${Math.round(share * 100)}%`;
const points = (gap) => `${gap < 0 ? '−' : '+'}${Math.abs(gap * 100).toFixed(1)}`;
const range = ({ low, high }) => `${points(low)} to ${points(high)}`;

/** Cites the first span that it is shown. */
const diagnose = ({ last }) =>
  call('record_diagnosis', {
    cause: `It searches the build output ${MARKUP}`,
    remedy: 'Add dist/ to .burnishignore.',
    spans: [Number(last.match(/Span (\d+)/)[1])],
  });

async function setUpHealth() {
  const world = await traces({ 'burnish.json': JSON.stringify(SETTINGS) }, ENV);
  const script = { subagent: diagnose, coder: [call('ask_user', { question: 'Which?' })] };
  const { serve } = await setUp({ script, env: { BURNISH_HOME: world.home } });
  const api = await serve('--repo', world.repo.root);
  const page = await open(api, '/health', { mayFail: /400/ });
  return {
    world,
    api,
    page,
    follow: (name) =>
      page
        .getByRole('main')
        .getByRole('link', { name, exact: typeof name === 'string' })
        .first()
        .click(),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    row: (table, hasText) => page.getByRole('table', { name: table }).getByRole('row').filter({ hasText }),
  };
}

test('failures show as rates, alerts and tickets, and a ticket is dismissed, reopened and made a request', async () => {
  const { world, api, page, follow, press, row } = await setUpHealth();
  await expect(page.getByText('No runs in this period')).toBeVisible();
  await follow('Anomalies');
  await expect(page.getByText('No anomalies')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Fleet' })).toHaveCount(0);
  await page.goto(`${api.url}/health/tickets?status=mistyped`);
  await expect(page.getByText('No open tickets')).toBeVisible();

  addFailures(world);
  await page.goto(`${api.url}/health`);
  await expect(row('Reliability by model', 'small')).toContainText('77% of 53 ended runs');
  await page.getByLabel('Period').selectOption('All time');
  const { totals } = await api.get('/v1/stats');
  await expect(row('Reliability by model', 'small')).toContainText(`${percent(totals.successRate)} of 54 ended runs`);
  await expect(row('Efficiency by profile', '54 runs')).toContainText(`$${totals.costPerSuccessUsd.toFixed(2)} of 40`);
  await expect(row('Tools', 'grep')).toContainText('12 Timeout');
  await expect(row('Checks', 'test').getByRole('cell')).toContainText(['23%', '12 of 52']);
  await expect(row('Reliability by model', 'small')).toContainText('– no decided runs');
  await audit(page, 'health');
  for (const width of [800, 1000, 1200]) {
    await page.setViewportSize({ width, height: 900 });
    const tables = page.getByRole('figure');
    expect(await tables.evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length)).toBe(0);
  }

  await follow('Anomalies');
  const { items: alerts } = await api.get('/v1/alerts');
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(alerts.map(({ summary }) => summary));
  const [{ id, runId }] = alerts[0].spans;
  const link = page.getByRole('link', { name: `Span ${id}`, exact: true });
  await expect(link).toHaveAttribute('href', `/requests/${runId}/trace?span=${id}`);
  await audit(page, 'health-anomalies');

  await follow('Tickets');
  await press('Run triage');
  await expect(page.getByText(/Triage is done: \d opened/)).toBeVisible();
  await expect(row('Tickets', 'fails with Timeout')).toContainText(MARKUP);
  await audit(page, 'health-tickets');
  await follow(/fails with Timeout/);
  await expect(page.getByRole('region', { name: 'Evidence' }).getByRole('listitem')).toHaveCount(12);
  await expect(page.getByRole('region', { name: 'Diagnosis' })).toContainText(MARKUP);
  await press('Make an eval task');
  await expect(page.getByText('is in the suite main')).toBeVisible();
  await audit(page, 'health-ticket');
  const route = page.url().replace(`${api.url}/health`, '/v1');
  await press('Dismiss');
  await expect(page.getByRole('button', { name: 'Reopen' })).toBeFocused();
  expect((await api.get(route)).status).toBe('dismissed');
  await press('Reopen');
  await page.getByLabel('A note for the Coder').fill('See AGENTS.md');
  await press('Request a fix');
  await page.waitForURL(/requests/);
  const { requestId } = await api.get(route);
  expect(page.url()).toBe(`${api.url}/requests/${requestId}`);
  expect((await api.get(`/v1/requests/${requestId}`)).prompt).toContain('See AGENTS.md');
});

test("evals and experiments show the API's intervals, and only one that leaves out zero has a colour", async () => {
  const { world, api, page, follow, press, row } = await setUpHealth();
  const coloured = (within) => within.locator('[data-tone]:not([data-tone=neutral])');
  await follow('Experiments');
  await expect(page.getByText('No experiments yet')).toBeVisible();
  await page.getByLabel('Challenger').fill('carefull');
  await press('Start');
  await expect(page.getByRole('alert')).toContainText('Did you mean "careful"?');
  await audit(page, 'health-empty');
  await follow('Evals');
  await expect(page.getByText('No evals yet')).toBeVisible();

  const project = await world.project();
  const { base, close, best } = await addEvals(project);
  await addExperiments(world, project);
  await page.reload();
  for (const route of ['evals', 'proposals', 'promotions'])
    expect((await api.get(`/v1/${route}`)).items[0].repo).toBe(world.repo.root);
  const { interval } = (await api.get(`/v1/evals/${close}`)).summary;
  await expect(row('Evals', close)).toContainText(`30% ${percent(interval.low)} to ${percent(interval.high)}`);
  await audit(page, 'health-evals');
  await follow(/^Add “Read the callers/);
  await expect(page.getByText('B is better: it solves more')).toBeVisible();
  await audit(page, 'health-proposal');
  await follow(`eval ${best}`);
  await page.getByLabel('Result').selectOption('Unsolved');
  await expect(row('Trials', 'task-')).toHaveText([/task-10.*shouts <img/]);
  await audit(page, 'health-eval');

  await follow('Compare');
  const solveRate = row('B against A', 'Solve rate');
  await page.getByLabel('A, the baseline').selectOption(base);
  await expect(coloured(solveRate)).toContainText(['+70.0 points', 'B is better']);
  await page.getByLabel('B, the rival').selectOption(close);
  const { figures, needed } = await api.get(`/v1/comparisons?a=${base}&b=${close}`);
  await expect(solveRate).toContainText(`+10.0 points ${range(figures.solveRate.interval)}`);
  await expect(solveRate).toContainText('Not enough evidence');
  await expect(coloured(solveRate)).toHaveCount(0);
  await expect(page.getByText(`It would take about ${needed.tasks} tasks`)).toBeVisible();
  await audit(page, 'health-comparison');

  await follow('Experiments');
  const [running, ended] = (await api.get('/v1/experiments')).items;
  const success = row('Challenger against Control', 'Success');
  await expect(success).toContainText(`+20.0 points ${range(running.evidence.success.difference)}`);
  await expect(coloured(success)).toHaveCount(0);
  await expect(row('Arms', 'Prompt')).toContainText(MARKUP);
  await expect(coloured(row('Earlier', ended.id))).toContainText([
    'careful is better',
    range(ended.evidence.success.difference),
  ]);
  await audit(page, 'health-experiments');
  page.once('dialog', (dialog) => dialog.accept());
  await press('Stop');
  await expect(page.getByText("New requests get the Coder's own profile")).toBeFocused();
  await page.getByLabel('Challenger', { exact: true }).fill('careful');
  await press('Start');
  await page.waitForURL(/experiments\/./);
  await expect(page.getByText('Not enough evidence after 0 runs')).toBeVisible();
});
