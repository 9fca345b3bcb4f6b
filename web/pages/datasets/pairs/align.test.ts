import { expect, test } from 'vitest';
import { align } from './align.ts';

const file = (name, line) => `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n@@ -0,0 +1 @@\n+${line}\n`;

test('files stand opposite each other, those of both sides first, and those changed alike are set apart', () => {
  const [same, only] = [file('a', 'diff --git a/z b/z'), file('b', 'new')];
  expect(align(same + only + file('c', 'good'), same + file('c', 'bad'))).toMatchObject({
    different: [
      { chosen: file('c', 'good'), rejected: file('c', 'bad') },
      { chosen: only, rejected: '' },
    ],
    shared: [same],
  });
});
