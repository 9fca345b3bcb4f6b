import type { ChartConfiguration } from 'chart.js';
import { packageFile } from '../../config/package-file.ts';
import { launchChromium } from '../../dev/chromium.ts';

export interface Line {
  label: string;
  colour: string;
  isDashed?: boolean;
  points: { x: number; y: number }[];
}

/** Draws percentages against the commits known, with the dashboard's chart library, and saves a PNG. */
export async function plot(lines: Line[], { title, file }: { title: string; file: string }): Promise<void> {
  const chart: ChartConfiguration<'line'> = {
    type: 'line',
    data: {
      labels: lines[0]?.points.map(({ x }) => x.toLocaleString('en')),
      datasets: lines.map(({ label, colour, isDashed, points }) => ({
        label,
        data: points.map(({ y }) => y),
        borderColor: colour,
        backgroundColor: colour,
        borderDash: isDashed ? [6, 4] : [],
        pointRadius: isDashed ? 0 : 3,
      })),
    },
    options: {
      animation: false,
      responsive: false,
      plugins: { title: { display: true, text: title }, legend: { position: 'bottom' } },
      scales: {
        x: { title: { display: true, text: 'Commits known' } },
        y: {
          suggestedMin: 40,
          suggestedMax: 90,
          title: { display: true, text: 'All source files in the first five, %' },
        },
      },
    },
  };
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ deviceScaleFactor: 1.5 });
    await page.setContent('<canvas width="760" height="400"></canvas>');
    await page.addScriptTag({ path: packageFile('node_modules', 'chart.js', 'dist', 'chart.umd.js') });
    await page.evaluate(`void new Chart(document.querySelector('canvas'), ${JSON.stringify(chart)})`);
    await page.locator('canvas').screenshot({ path: file });
  } finally {
    await browser.close();
  }
}
