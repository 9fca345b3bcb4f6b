// The shop's house rules, checked without a dependency so that the demo needs no network.
import { readdirSync, readFileSync } from 'node:fs';

const RULES = [
  [/\bvar\s/, 'Use const or let, not var.'],
  [/[^=!<>][=!]=[^=]/, 'Compare with === or !==.'],
  [/\bconsole\./, 'Do not leave console output in the code.'],
];

for (const name of readdirSync('src', { recursive: true }).filter((entry) => entry.endsWith('.js'))) {
  for (const [index, line] of readFileSync(`src/${name}`, 'utf8').split('\n').entries()) {
    for (const [pattern, message] of RULES) {
      const column = line.search(pattern);
      if (column < 0) continue;
      console.log(`src/${name}:${index + 1}:${column + 1}: ${message}`);
      process.exitCode = 1;
    }
  }
}
