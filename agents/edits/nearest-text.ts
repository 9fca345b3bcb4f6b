import { distance } from 'fastest-levenshtein';
import { fromRaw, type Line } from './lines.ts';

const COMPARED_LINES = 8;
const SHOWN_LINES = 20;

/** For an edit that did not match: the part of the file most like `wanted`, so that the next try can copy it. */
export function describeNearest(lines: Line[], wanted: string[]): string {
  const squeeze = (text = '') => text.slice(0, 200).replace(/\s+/g, '');
  const have = lines.map((line) => squeeze(line.text));
  const want = wanted.slice(0, COMPARED_LINES).map(squeeze);
  const costs = have.map((_, start) => want.reduce((sum, text, i) => sum + distance(text, have[start + i] ?? ''), 0));
  const lowest = costs.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  if (lowest > want.join('').length * 0.6) return 'Nothing in the file resembles it. Read the file again.';

  const start = costs.indexOf(lowest);
  const nearest = lines
    .slice(start, start + Math.min(wanted.length, SHOWN_LINES))
    .map((line) => fromRaw(line.text.slice(0, 300)));
  const hasTabs = (texts: string[]) => texts.some((text) => text.startsWith('\t'));
  const indentation = hasTabs(nearest) ? 'tabs, not spaces' : 'spaces, not tabs';
  const hint = hasTabs(nearest) === hasTabs(wanted) ? '' : ` The file is indented with ${indentation}.`;
  return `The nearest text starts on line ${start + 1}.${hint}\n${nearest.join('\n')}`;
}
