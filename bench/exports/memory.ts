// Peak memory and time of `burnish export`, format by format. The history is built once, and kept.
// Usage: memory.ts [ATTEMPTS] [FORMAT...]
import { existsSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DATASET_FORMATS } from '../../config/sections/datasets.ts';
import { BURNISH, measure, printTable, scratchFolder, WORK } from '../support.ts';
import { makeHistory } from './history.ts';

const MOST_MEGABYTES = 300;
const EXPORTS = [...DATASET_FORMATS, 'rewards --csv', 'dpo --view step', 'dpo --max-tokens 1024'];

const [attempts = '100000', ...chosen] = process.argv.slice(2);
const folder = path.join(realpathSync(path.dirname(WORK)), path.basename(WORK), `exports-${attempts}`);
const [home, repo] = [path.join(folder, 'home'), path.join(folder, 'repo')];
const out = path.join(scratchFolder(), 'out.jsonl');
const ready = path.join(folder, 'ready');
if (!existsSync(ready)) {
  rmSync(folder, { recursive: true, force: true });
  await makeHistory({ home, repo, runs: Number(attempts) / 2 });
  writeFileSync(ready, '');
}

const rows = (chosen.length > 0 ? chosen : EXPORTS).map((format) => {
  const command = [...BURNISH, 'export', '--repo', repo, '--json', '--out', out, '--format', ...format.split(' ')];
  const { seconds, megabytes, stdout } = measure(command, { BURNISH_HOME: home });
  const written = statSync(out).size / 2 ** 20;
  rmSync(out);
  if (megabytes >= MOST_MEGABYTES) process.exitCode = 1;
  return [`\`${format}\``, JSON.parse(stdout).rows, written.toFixed(0), seconds.toFixed(0), megabytes.toFixed(0)];
});
printTable(['Format', 'Rows', 'File, MB', 'Seconds', 'Peak memory, MB'], rows);
