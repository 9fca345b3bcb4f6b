// What a fleet gains and costs. Usage: tsx bench/fleet/run.ts scale|step|load [OPTIONS], which each file lists.

const PARTS = ['scale', 'step', 'load'];

const [part = ''] = process.argv.splice(2, 1);
if (!PARTS.includes(part)) {
  console.error(`Say what to measure: npm run bench:fleet -- ${PARTS.join('|')}`);
  process.exit(2);
}
await import(`./${part}.ts`);
