import { expect, test } from 'vitest';
import { parseAgainst } from './marks.ts';

const adding = (...lines) =>
  `diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;

test('a changed line is marked unless the other patch has it as often', () => {
  const [{ hunks }] = parseAgainst(adding('same', 'own', 'same'), adding('other', 'same'));
  expect(hunks[0].lines.map(({ isMarked }) => isMarked)).toEqual([false, true, true]);
});
