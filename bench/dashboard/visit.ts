import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from '@playwright/test';

export interface Visit {
  /** From the start of the navigation to the end of the first frame that holds all of the page's marks. */
  usableMs: number;
  /** The longest that the page could not have answered a key, until a second after that. */
  longestTaskMs: number;
  /** All that came over the wire until then: files, records and headers. */
  kilobytes: number;
}

const AFTERWARDS_MS = 1000;
const PATIENCE_MS = 30_000;

/** Runs in the page, before the page's own scripts. */
const watch = (marks: string[]) => `
  window.longestTaskMs = 0;
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries()) longestTaskMs = Math.max(longestTaskMs, task.duration);
  }).observe({ type: 'longtask' });
  window.usable = new Promise((resolve) => {
    const look = () => {
      if (!${JSON.stringify(marks)}.every((mark) => document.querySelector(mark))) return requestAnimationFrame(look);
      setTimeout(() => resolve(performance.now()));
    };
    look();
  });`;

/** Opens `url` in a new profile, with nothing cached. `marks` are selectors of what shows that the page is usable. */
export async function visit(browser: Browser, url: string, marks: string[]): Promise<Visit> {
  const context = await browser.newContext({ viewport: { width: 1360, height: 900 } });
  const page = await context.newPage();
  await page.addInitScript(watch(marks));
  const devtools = await context.newCDPSession(page);
  await devtools.send('Network.enable');
  let bytes = 0;
  devtools.on('Network.loadingFinished', ({ encodedDataLength }) => {
    bytes += encodedDataLength;
  });

  await page.goto(url, { waitUntil: 'commit' });
  const late = sleep(PATIENCE_MS, undefined, { ref: false });
  const usableMs = await Promise.race([page.evaluate<number>('usable'), late]);
  if (usableMs === undefined) throw new Error(`${url} never showed ${marks.join(' and ')}.`);
  await sleep(AFTERWARDS_MS);
  const longestTaskMs = await page.evaluate<number>('longestTaskMs');
  await context.close();
  return { usableMs, longestTaskMs, kilobytes: bytes / 1000 };
}
