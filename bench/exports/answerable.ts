// How many tasks get a `grpo` prompt that shows all that their answer changes, and how fast.
// Usage: answerable.ts FOLDER...
// A checkout's synthesised tasks are read from BURNISH_HOME. Its history is made into tasks here, with no test run.
import path from 'node:path';
import { exportDataset } from '../../features/datasets/export.ts';
import { candidateOf } from '../../features/evals/mine/candidate.ts';
import { commitsIn } from '../../features/evals/mine/history.ts';
import { openProject, type Project } from '../../jobs/project.ts';
import type { EvalTask } from '../../shapes/evals/eval-task.ts';
import { openStore } from '../../store/store.ts';
import { printTable, scratchFolder } from '../support.ts';

const COMMITS = 40;
const BUDGETS = [2000, undefined, 16_000];

async function fromHistory(project: Project): Promise<EvalTask[]> {
  const tasks: EvalTask[] = [];
  for (const commit of await commitsIn(project.repository.git, ['--no-merges', 'HEAD'])) {
    const candidate = await candidateOf(project, commit);
    if (!('reason' in candidate)) tasks.push({ ...candidate, split: 'train', failToPass: [] });
    if (tasks.length === COMMITS) break;
  }
  return tasks;
}

const [own, store] = [await openStore(process.env.BURNISH_HOME ?? scratchFolder()), await openStore(scratchFolder())];
const out = path.join(scratchFolder(), 'rows.jsonl');
const rows: (string | number)[][] = [];
for (const folder of process.argv.slice(2)) {
  const project = await openProject({ store, env: process.env }, path.resolve(folder));
  const stored = await own.suites.everyTask(await own.repositories.idOf(project.repository.root));
  const synthesised = stored.flatMap(({ task }): EvalTask | [] =>
    task.source === 'synth' ? { ...task, split: 'train' } : [],
  );

  for (const [suite, tasks] of Object.entries({ history: await fromHistory(project), synthesised })) {
    if (tasks.length === 0) continue;
    await store.suites.saveAll({ repositoryId: project.repository.id, suite }, tasks);
    const start = performance.now();
    const counts = [];
    for (const maxTokens of BUDGETS) {
      counts.push((await exportDataset(project, { format: 'grpo', suite, maxTokens, out })).rows);
    }
    const each = (performance.now() - start) / BUDGETS.length / tasks.length;
    rows.push([path.basename(folder), suite, tasks.length, ...counts, each.toFixed(0)]);
  }
}
printTable(['Repository', 'Tasks from', 'Tasks', '2,000 tokens', 'Default', '16,000 tokens', 'ms a task'], rows);
for (const opened of [own, store]) opened.close();
