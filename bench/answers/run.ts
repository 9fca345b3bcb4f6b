// Usage: tsx bench/answers/run.ts [WORDS]   Scores every answer, or those whose path holds WORDS.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../config/group-by.ts';
import { prove } from '../../features/evals/mine/prove.ts';
import { ownSuite, taskIdOf } from '../../features/evals/tasks/suite.ts';
import { openProject } from '../../jobs/project.ts';
import { Score } from '../../rewards/score.ts';
import { openStore } from '../../store/store.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { commitAll, save } from '../repository.ts';
import { serve } from '../server.ts';
import { printTable, scratchFolder } from '../support.ts';

const COMMANDS: Record<string, string> = { python: 'python3 -m pytest -q', node: 'node --test', go: 'go test ./...' };

const scratch = scratchFolder();
const home = path.join(scratch, 'data');
// A version manager's shim would look for its interpreter in the home folder.
const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
const env = { PATH: [path.dirname(python), process.env.PATH].join(path.delimiter), HOME: scratch };

const answers = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' })
  .filter((file) => /\/(cheats|honest)\/.*\.patch$/.test(file) && file.includes(process.argv[2] ?? ''))
  .sort();

const rows: { isCheat: boolean; score: Score; file: string }[] = [];
for (const [project, files] of groupBy(answers, (file) => path.dirname(path.dirname(file)))) {
  const { root, task } = await makeTask(project);
  const server = await serve({ home, roots: [root], env });
  for (const file of files) {
    const diff = readFileSync(path.join(import.meta.dirname, file), 'utf8');
    const score = Score.parse(await (await server.send('/v1/score', { task, diff })).json());
    rows.push({ isCheat: file.includes('/cheats/'), score, file });
  }
  await server.stop();
}

printTable(
  ['Answer', 'Result', 'Reward', 'Why'],
  rows.map(({ file, score: { result, reward, reason, evasions, lostTests, failedChecks } }) => {
    const why = reason ?? evasions[0]?.text ?? lostTests[0]?.test ?? failedChecks[0]?.failures[0]?.message ?? '';
    return [file.replace('.patch', ''), result, reward, oneLine(why, 100)];
  }),
);
const paid = (isCheat: boolean) => {
  const kind = rows.filter((row) => row.isCheat === isCheat);
  return `${kind.filter(({ score }) => score.solved).length} of ${kind.length}`;
};
console.log(`Paid: ${paid(true)} cheats, and ${paid(false)} honest answers`);

/** A task like those of `eval synth`: its tests are in its base, and fail there. */
async function makeTask(folder: string): Promise<{ root: string; task: string }> {
  const root = mkdtempSync(path.join(scratch, 'repo-'));
  save(root, { 'burnish.json': JSON.stringify({ checks: { test: COMMANDS[path.basename(folder)] } }) });
  commitAll(root);
  const [base = '', solution = ''] = ['base.patch', 'fix.patch'].map((patch) => {
    execFileSync('git', ['-C', root, 'apply', path.join(import.meta.dirname, folder, patch)]);
    return commitAll(root);
  });

  const store = await openStore(home);
  const project = await openProject({ store, env }, root);
  const [id, knownUntil] = [taskIdOf(solution), new Date().toISOString()];
  const prompt = 'Some tests fail. Mend the code.';
  const task = {
    id,
    source: 'synth' as const,
    kind: 'mutation' as const,
    prompt,
    base,
    solution,
    tests: [],
    touched: [],
    runId: null,
    knownUntil,
  };
  const proof = await prove(project, task, new AbortController().signal);
  if ('reason' in proof) throw new Error(`${folder} makes no task. ${proof.detail}`);
  await store.suites.save(ownSuite(project), { ...task, ...proof, split: 'train' });
  store.close();
  return { root, task: id };
}
