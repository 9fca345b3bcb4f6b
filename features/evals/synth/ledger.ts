// What synthesis knows from earlier times, and where it puts what it finds.
import { hash } from 'node:crypto';
import type { Project } from '../../../jobs/project.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import { Miss, type SkipReason } from '../../../shapes/evals/suite.ts';
import type { SuiteKey } from '../../../store/tables/evals/suites.ts';
import { conditionsOf } from '../mine/mine.ts';
import { saveTasks } from '../tasks/suite.ts';
import type { Outcome } from './candidates.ts';

/** Each save packs its commits for the database, which is dear for a single task. */
const SAVE_EVERY_MS = 10_000;

export type Ledger = Awaited<ReturnType<typeof openLedger>>;

/** What makes two tasks near-copies. */
type Likeness = Pick<EvalTask, 'kind' | 'functions' | 'failToPass'> & { prompt?: string };

function marksOf({ kind, functions, failToPass, prompt }: Likeness): string[] {
  return [JSON.stringify([kind, functions, failToPass.toSorted()]), ...(prompt ? [prompt] : [])].map((mark) =>
    hash('sha1', mark),
  );
}

/** A miss holds for one tree and one way to run its tests. */
export async function openLedger(project: Project, key: SuiteKey, { tree, retry }: { tree: string; retry?: boolean }) {
  const { suites } = project.store;
  const { repositoryId } = key;
  const conditions = hash('sha1', JSON.stringify([await conditionsOf(project), tree, key.suite]));
  const missed = retry ? new Map<string, never>() : await suites.unproven(repositoryId, conditions);
  const rows = await suites.everyTask(repositoryId);
  const own = rows.filter(({ suite, task }) => suite === key.suite && task.source === 'synth');
  const known = new Map(own.map((row) => [row.task.id, row]));
  const elsewhere = new Map(rows.map(({ task }) => [task.id, task]));
  const tasks = own.filter(({ removed }) => !removed).map(({ task }) => task);
  const marks = new Set(own.flatMap(({ task }) => marksOf(task)));
  let unsaved: EvalTask[] = [];
  let savedAt = Date.now();

  async function save(): Promise<void> {
    const batch = unsaved;
    [unsaved, savedAt] = [[], Date.now()];
    await saveTasks(project, key, batch);
  }

  const note = (id: string, reason: SkipReason) =>
    suites.noteUnproven({ repositoryId, commit: id, conditions, reason, detail: '' });

  return {
    /** The suite's synthesised tasks, with those that are added. */
    tasks,
    /** Of any source and suite, and the removed ones too. */
    everyTask: [...elsewhere.values()],
    isExhausted: missed.has(tree),
    noteExhausted: () => note(tree, 'no-code'),
    noteMiss: note,
    save,

    outcomeOf(id: string): Outcome | undefined {
      const row = known.get(id);
      if (row) return row.removed ? 'repeat' : row.task.failToPass;
      return Miss.safeParse(missed.get(id)?.reason).data;
    },

    /** The same task in another suite. */
    copyOf: (id: string) => elsewhere.get(id),

    isNearCopy: (task: Likeness) => marksOf(task).some((mark) => marks.has(mark)),

    /** Says whether the task is the first of its like. If so, later ones are near-copies of it. */
    claim(task: Likeness): boolean {
      const isFirst = !marksOf(task).some((mark) => marks.has(mark));
      for (const mark of isFirst ? marksOf(task) : []) marks.add(mark);
      return isFirst;
    },

    async add(task: EvalTask): Promise<void> {
      tasks.push(task);
      unsaved.push(task);
      if (Date.now() - savedAt >= SAVE_EVERY_MS) await save();
    },
  };
}
