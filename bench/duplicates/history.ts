// Reviews each of a repository's last commits against its parent, and prints every alarm for reading.
// Usage: npm run bench:history -- REPOSITORY [--commits 100]
import path from 'node:path';
import { parseArgs } from 'node:util';
import { formatGroup } from '../../cli/output/code/findings.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { memoryOf } from '../open-memory.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '100' } },
});
const repo = path.resolve(positionals[0] ?? '.');
const memory = await memoryOf(repo, {});
const commits = (
  await gitIn(repo).text(['rev-list', '--first-parent', '--min-parents=1', `--max-count=${values.commits}`, 'HEAD'])
).split('\n');

const totals = { functions: 0, alarms: 0, commitsWithAlarms: 0 };
for (const commit of commits) {
  const { duplicates, checked } = await memory.review({ from: `${commit}^`, to: commit });
  for (const duplicate of duplicates) console.log(`${commit.slice(0, 8)} ${formatGroup([duplicate])}`);
  totals.functions += checked;
  totals.alarms += duplicates.length;
  totals.commitsWithAlarms += Math.min(duplicates.length, 1);
}
console.log(
  `${totals.alarms} alarms in ${totals.commitsWithAlarms} of ${commits.length} commits up to ${commits[0]?.slice(0, 8)}, among ${totals.functions} added or changed functions`,
);
