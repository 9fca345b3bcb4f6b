// Takes the manual's pictures of the dashboard, on the runs of `burnish demo --serve`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { launchChromium } from './chromium.ts';

const demo = spawn(process.execPath, ['dist/cli/main.js', 'demo', '--serve', '--json'], {
  stdio: ['ignore', 'pipe', 'ignore'],
});
process.on('exit', () => demo.kill('SIGINT'));
let printed = '';
while (!printed.endsWith('\n}\n')) printed += (await once(demo.stdout, 'data'))[0];

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1440, height: 610 }, deviceScaleFactor: 1.5 });
await page.goto(JSON.parse(printed).dashboard);
await page.getByRole('link', { name: 'Trend' }).waitFor();
await page.screenshot({ path: 'docs/pictures/requests.png' });

await page.setViewportSize({ width: 1440, height: 935 });
await page.getByRole('link', { name: 'calculateShipping' }).click();
await page.getByRole('link', { name: 'Attempt 1' }).click();
await page.getByText('To reuse the original').waitFor();
await page.mouse.move(0, 0);
// The colours come after the text.
await page.waitForTimeout(1000);
await page.screenshot({ path: 'docs/pictures/attempt.png' });

await page.setViewportSize({ width: 1440, height: 592 });
await page.getByRole('link', { name: 'Learning' }).click();
await page.getByText('Show the code').click();
await page.getByText('By the guard').waitFor();
await page.mouse.move(0, 0);
await page.waitForTimeout(1000);
await page.screenshot({ path: 'docs/pictures/corrections.png' });

await browser.close();
demo.kill('SIGINT');
