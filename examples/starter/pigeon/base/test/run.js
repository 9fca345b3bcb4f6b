// Loads every test file into one process, which starts much sooner than a process for each.
import { readdirSync } from 'node:fs';

const files = readdirSync(new URL('.', import.meta.url), { recursive: true });
for (const file of files.filter((name) => name.endsWith('.test.ts')).sort()) await import(`./${file}`);
