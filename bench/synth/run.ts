// How many tasks `eval synth` makes in an hour, and whether they hold.
// Usage: npm run bench:synth -- [--limit N] [--check N] FOLDER...
// Each folder is a checkout with its checks set. With BURNISH_HOME the tasks are kept, and count the next time.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy } from '../../config/group-by.ts';
import { percent } from '../../config/words.ts';
import { withTaskCopy } from '../../features/evals/tasks/copy.ts';
import { gradeTree } from '../../features/evals/tasks/grade.ts';
import { openSuite } from '../../features/evals/tasks/suite.ts';
import { openProject, type Project } from '../../jobs/project.ts';
import { drawFrom } from '../../rewards/maths/draw.ts';
import { type EvalTask, SynthKind } from '../../shapes/evals/eval-task.ts';
import { Synthesis } from '../../shapes/evals/suite.ts';
import { openStore } from '../../store/store.ts';
import { patchOf } from '../../workspace/git/diff.ts';
import { buildTree } from '../../workspace/git/edit-tree.ts';
import { BURNISH, measure, printTable, scratchFolder } from '../support.ts';

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { limit: { type: 'string', default: '100' }, check: { type: 'string', default: '0' } },
});
if (folders.length === 0) throw new Error('Give the folders of some checkouts.');
const home = process.env.BURNISH_HOME ?? scratchFolder();
const store = await openStore(home);
const signal = new AbortController().signal;

const speeds: (string | number)[][] = [];
const spreads: (string | number)[][] = [];
const checks: (string | number)[][] = [];
for (const folder of folders) {
  const name = path.basename(path.resolve(folder));
  const command = [...BURNISH, 'eval', 'synth', '--repo', folder, '--limit', values.limit, '--json'];
  const { seconds, stdout } = measure(command, { BURNISH_HOME: home });
  const { tasks, added, tried, skipped } = Synthesis.parse(JSON.parse(stdout));
  const misses = Object.entries(skipped).map(([miss, count]) => `${count} ${miss}`);
  const perHour = Math.round((added / seconds) * 3600);
  speeds.push([name, added, Math.round(seconds), perHour, tried ? percent(added / tried, 0) : '', misses.join(', ')]);

  const distinct = (of: (task: (typeof tasks)[number]) => string | string[]) => new Set(tasks.flatMap(of)).size;
  const uses = tasks.flatMap(({ functions = [], split }) => functions.map((id) => ({ id, split })));
  const byFunction = [...groupBy(uses, ({ id }) => id).values()];
  spreads.push([
    name,
    SynthKind.options.map((kind) => tasks.filter((task) => task.kind === kind).length).join(' / '),
    distinct(({ touched }) => touched),
    byFunction.length,
    Math.max(0, ...byFunction.map(({ length }) => length)),
    distinct(({ base }) => base),
    distinct(({ prompt }) => prompt),
    tasks.filter(({ split }) => split === 'test').length,
    byFunction.filter((own) => own.some(({ split }) => split !== own[0].split)).length,
  ]);

  if (Number(values.check) > 0) checks.push([name, ...(await checkSample(folder, Number(values.check)))]);
}

printTable(['Repository', 'Tasks', 'Seconds', 'Tasks an hour', 'Yield', 'Misses'], speeds);
const SPREAD = ['Files', 'Functions', 'Most in one', 'Distinct bases', 'Distinct prompts', 'Held out', 'On both sides'];
printTable(['Repository', SynthKind.options.join(' / '), ...SPREAD], spreads);
if (checks.length > 0) printTable(['Repository', 'Sample', 'The fix solves', 'Doing nothing solves'], checks);

async function checkSample(folder: string, size: number): Promise<number[]> {
  const project = await openProject({ store, env: process.env }, path.resolve(folder));
  const tasks = (await openSuite(project)).tasks.filter(({ source }) => source === 'synth');
  const sample = tasks.sort((a, b) => drawFrom(a.id) - drawFrom(b.id)).slice(0, size);
  let [byFix, byNothing] = [0, 0];
  for (const task of sample) {
    const { fix, nothing } = await gradeBothEnds(project, task);
    if (!fix.solved || nothing.solved) console.error(`${task.id} does not hold. ${fix.failing.join('; ')}`);
    byFix += Number(fix.solved);
    byNothing += Number(nothing.solved);
  }
  return [sample.length, byFix, byNothing];
}

/** As a trial is graded: in a copy that holds only the base, by the whole suite. */
async function gradeBothEnds(project: Project, task: EvalTask) {
  const { base } = task;
  const patch = await patchOf(project.repository.git, { from: base, to: task.solution ?? base });
  return withTaskCopy({ task, project, source: project }, async (copy) => {
    const nothing = await gradeTree(copy, task, { base, tree: base, signal });
    const tree = await buildTree(copy.repository.git, async (git) => {
      await git.text(['read-tree', base]);
      await git.text(['apply', '--cached'], { input: patch });
    });
    return { nothing, fix: await gradeTree(copy, task, { base, tree, signal }) };
  });
}
