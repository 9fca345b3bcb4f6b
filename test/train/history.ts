// Real runs for the exports to draw on: in each, one rival errs and the other does not.
import { expect } from 'vitest';
import { setUpServer } from '../support/burnish.ts';
import { finish, together, write } from '../support/model.ts';

const TEST_ALL = 'for file in test/*.js; do node "$file" || exit 1; done';

/** Quotes and line ends, which show whether an argument was encoded once or twice. */
export const moduleOf = (value) => `export const value = "${value}";\n`;

export const creating = (file, content) => `--- /dev/null\n+++ b/${file}\n@@ -0,0 +1 @@\n+${content}`;

export async function setUpHistory({ requests, settings, env }) {
  const world = await setUpServer({ settings: { checks: { test: TEST_ALL }, ...settings }, env });
  for (let number = 1; number <= requests; number++) await carryOut(world, number);
  return world;
}

async function carryOut({ api, model }, number) {
  const attempt = (value) => together(write('src/value.js', moduleOf(value)), finish('Add the value'));
  const openings = [attempt('wrong'), attempt(`right ${number}`)];
  model.scripts.coder = ({ body }) =>
    body.messages.some(({ role }) => role === 'assistant') ? attempt('right at last') : openings.shift();
  const content = `import { value } from '../src/value.js';\nif (!value.startsWith('right')) throw new Error(value);\n`;
  const run = await api.run({
    prompt: `Export the value "right ${number}" from src/value.js`,
    acceptance: [{ path: 'test/value.js', content }],
    candidates: 2,
  });
  expect(run).toMatchObject({ status: 'succeeded' });
}
