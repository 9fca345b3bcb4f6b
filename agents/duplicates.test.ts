import { expect, it } from 'vitest';
import { describeDuplicates, originalsToShow } from './duplicates.ts';
import { listFindings } from './reviewer.ts';
import { applyVerdict } from './tools/submit-review.ts';

const place = (symbol: string) => ({ file: 'a.js', symbol, startLine: 1, endLine: 9 });
const copy = (symbol: string, original: string) => ({ ...place(symbol), similarity: 1, original: place(original) });
const chain = Array.from({ length: 2000 }, (_, i) => copy(`f${i + 1}`, `f${i}`));
const unrelated = Array.from({ length: 2000 }, (_, i) => copy(`g${i}`, `h${i}`));
function list(duplicates, room = 96_000) {
  const codeAt = () => 'a line of code\n'.repeat(60);
  const { docket, findings } = listFindings({ duplicates, suggestions: [], codeAt }, room);
  return { docket: { ...docket, violations: new Map(), lessonIds: [] }, findings };
}
const dismissing = (id: string) => ({ approved: true, comments: [], confirm: [], dismiss: [{ id, reason: 'No.' }] });

it('copies that lead back to one original are one finding, in whatever order they come', () => {
  expect(originalsToShow(chain.toReversed())).toEqual([place('f0')]);
  expect(describeDuplicates(chain, ['code'])).toContain('f5 (a.js:1) and 1,995 more functions repeat f0 (a.js:1).');
});

it('the Coder is told how many findings it is not shown', () => {
  const text = describeDuplicates(unrelated, []);
  expect(text).toMatch(/… and 1,970 more duplicates\.$/);
  expect(text.length).toBeLessThan(5000);
});

it('the Reviewer rules on a few copies one by one, and on many at once', () => {
  expect(applyVerdict(dismissing('D1'), list(chain.slice(0, 3)).docket).duplicates).toEqual(chain.slice(1, 3));
  const { duplicates, review } = applyVerdict(dismissing('D1'), list(chain).docket);
  expect([duplicates.length, review.dismissed.length]).toEqual([0, 2000]);
});

it.each([1000, 6000, 96_000])("what does not fit into %i characters of the Reviewer's window stands", (room) => {
  const { docket, findings } = list(unrelated, room);
  expect(findings.length).toBeLessThan(room + 300);
  expect(findings).toContain('more duplicates, which you cannot dismiss');
  expect(applyVerdict(dismissing('D1'), docket).duplicates).toEqual(unrelated.slice(1));
});
