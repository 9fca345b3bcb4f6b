import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf, Problem } from '../../../config/problem.ts';
import type { Project } from '../../../jobs/project.ts';
import type { Split } from '../../../shapes/evals/eval-task.ts';
import { removeAll } from '../../../workspace/git/files/folders.ts';
import { openSuite, type Suite, taskIn } from '../tasks/suite.ts';
import { type Format, type Job, LeftOut } from './format.ts';
import { harbor } from './harbor/harbor.ts';
import { openParcels } from './parcel.ts';
import { recipeOf } from './recipe.ts';
import { sweBench } from './swe-bench/swe-bench.ts';

export const TASK_FORMATS = ['harbor', 'swe-bench'] as const;
type FormatName = (typeof TASK_FORMATS)[number];
const FORMATS: Record<FormatName, Format> = { harbor, 'swe-bench': sweBench };

export interface ExportRequest {
  format: FormatName;
  out: string;
  suite?: string;
  split?: Split;
  /** By default all. */
  tasks?: string[];
  signal: AbortSignal;
  onProgress?(line: string): void;
}

export interface ExportedTasks {
  format: FormatName;
  suite: string;
  /** What was written, `out` first. Empty if no task could be exported. */
  paths: string[];
  exported: number;
  skipped: { id: string; reason: LeftOut['reason']; detail: string }[];
  warnings: string[];
}

/** Writes a suite's tasks for another harness. They appear all at once, and never in the place of anything. */
export async function exportTasks(project: Project, request: ExportRequest): Promise<ExportedTasks> {
  const { signal, onProgress } = request;
  const format = FORMATS[request.format];
  const targets = format.paths(path.resolve(request.out));
  await requireFree(targets, format);
  const suite = await openSuite(project, request.suite);
  const tasks = chosenIn(suite, request);
  const warnings = new Set<string>();
  const warn = (text: string) => void warnings.add(text);
  const recipe = await recipeOf(suite, warn);

  const scratch = await scratchBeside(targets[0]);
  const drafts = format.paths(path.join(scratch, 'drafts', path.basename(targets[0])));
  const job: Job = { source: suite.source, recipe, scratch, drafts, signal, warn, onProgress };
  let parcels: Awaited<ReturnType<typeof openParcels>> | undefined;
  const skipped: ExportedTasks['skipped'] = [];
  try {
    await mkdir(path.dirname(drafts[0]));
    parcels = await openParcels(job, tasks);
    const writer = await format.open(job);
    for (const task of tasks) {
      signal.throwIfAborted();
      try {
        await writer.add(await parcels.pack(task));
      } catch (error) {
        if (!(error instanceof LeftOut)) throw error;
        skipped.push({ id: task.id, reason: error.reason, detail: suite.source.scrub(error.message) });
      }
    }

    const exported = tasks.length - skipped.length;
    if (exported > 0) {
      await writer.finish?.();
      await requireFree(targets, format);
      for (const [i, target] of [...targets.entries()].reverse()) await rename(drafts[i] ?? '', target);
    }
    const paths = exported > 0 ? targets : [];
    return { format: request.format, suite: suite.name, paths, exported, skipped, warnings: [...warnings] };
  } finally {
    parcels?.close();
    await removeAll(scratch);
  }
}

function chosenIn(suite: Suite, { tasks: ids, split }: ExportRequest) {
  const named = ids ? [...new Set(ids.map((id) => taskIn(suite, id)))] : suite.tasks;
  const tasks = named.filter((task) => !split || task.split === split);
  if (tasks.length > 0) return tasks;
  throw new Problem('not-found', `None of these tasks is in the ${split} split. \`burnish eval tasks\` lists them.`);
}

async function requireFree(targets: string[], { isFolder }: Format): Promise<void> {
  for (const target of targets.filter((one) => existsSync(one))) {
    const entries = await readdir(target).catch(() => undefined);
    if (isFolder && entries?.length === 0) continue;
    throw new Problem('conflict', `${target} exists already. Remove it, or give another --out.`);
  }
}

/** On the same disk, so that the drafts can be renamed into place. */
async function scratchBeside(target: string): Promise<string> {
  const folder = path.dirname(target);
  try {
    await mkdir(folder, { recursive: true });
    return await mkdtemp(path.join(folder, '.burnish-export-'));
  } catch (error) {
    throw new Problem(
      'invalid',
      `Cannot write in ${folder} (${codeOf(error) ?? messageOf(error)}). Give another --out.`,
    );
  }
}
