import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Browser, chromium } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** The browser of the browser tests and benchmark: CHROMIUM, else one on the PATH, else Playwright's own. */
export async function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const executablePath = process.env.CHROMIUM || [...onPath, chromium.executablePath()].find(existsSync);
  if (!executablePath) {
    throw new Error('No Chromium was found. Install it, run `npx playwright install chromium`, or set CHROMIUM.');
  }
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
