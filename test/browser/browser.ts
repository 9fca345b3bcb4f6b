import { createRequire } from 'node:module';
import { expect as playwrightExpect } from '@playwright/test';
import { onTestFinished } from 'vitest';
import { launchChromium } from '../../dev/chromium.ts';

/** Playwright's assertions, which wait. The limit only catches a hang. */
export const expect = playwrightExpect.configure({ timeout: 30_000 });

/** If it ever becomes an element, `open` sees the request for its picture, or the policy's refusal of its script. */
export const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

const AXE = createRequire(import.meta.url)('axe-core').source;
const SIZES = { wide: { width: 1360, height: 900 }, narrow: { width: 390, height: 844 } };

const worker = {};

/**
 * Opens `path` in a new browser profile, by the link that the server printed. The test fails if the page logs an
 * error, breaks the content security policy, or asks another origin for anything. `mayFail` matches the errors that the
 * test causes on purpose, as Chromium logs every request that fails.
 */
export async function open(api, path = '/', { mayFail, link = api.dashboard } = {}) {
  worker.browser ??= launchChromium();
  const context = await (await worker.browser).newContext({ viewport: SIZES.wide, reducedMotion: 'reduce' });
  const page = await context.newPage();
  const url = new URL(path + new URL(link).hash, link);
  const errors = [];
  page.on(
    'console',
    (message) => message.type() === 'error' && errors.push(`${message.text()} ${message.location().url}`),
  );
  page.on('pageerror', (error) => errors.push(error.stack));
  page.on('request', (request) => new URL(request.url()).origin !== url.origin && errors.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(errors.filter((error) => !mayFail?.test(error))).toEqual([]);
  });
  await page.goto(url.href);
  return page;
}

/**
 * Checks the page as it stands, light and wide, then dark and narrow: no serious finding of axe, no sideways scrolling,
 * and none of MARKUP's elements. With SCREENSHOTS=FOLDER it saves all four looks as NAME-THEME-SIZE.png.
 */
export async function audit(page, name) {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await expect(page.locator('img[src="x"], b:text-is("bold")')).toHaveCount(0);
  if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(AXE);

  const folder = process.env.SCREENSHOTS;
  const looks = [...(folder ? ['light narrow', 'dark wide'] : []), 'dark narrow', 'light wide'];
  for (const look of looks) {
    const [colorScheme, size] = look.split(' ');
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(SIZES[size]);
    await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');
    if (folder) await page.screenshot({ path: `${folder}/${name}-${colorScheme}-${size}.png`, fullPage: true });

    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const findings = serious.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect(findings, `${name}, ${look}`).toEqual([]);
    await expect
      .poll(() => page.evaluate('document.documentElement.scrollWidth'), { message: `${name}, ${look}` })
      .toBeLessThanOrEqual(SIZES[size].width);
  }
}
