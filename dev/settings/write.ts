import { readFileSync, writeFileSync } from 'node:fs';
import { PAGE, withReference } from './reference.ts';

writeFileSync(PAGE, withReference(readFileSync(PAGE, 'utf8')));
console.log(`Wrote ${PAGE}`);
