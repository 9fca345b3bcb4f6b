import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { codeOf, messageOf, Problem } from '../../config/problem.ts';
import { exportDataset } from '../../features/datasets/export.ts';
import type { Project } from '../../jobs/project.ts';
import { leakWarnings } from '../../rewards/datasets/totals.ts';
import { dataFolderOf } from '../../workspace/git/repository.ts';
import { installPython, type ProgramOptions, REQUIREMENTS, runProgram, trainingEnvironment } from './python.ts';
import { Answer, type Recipe, type Report, servingOf } from './report.ts';

export interface DataFiles {
  data: string;
  heldOut?: string;
}

interface Fitting extends ProgramOptions, DataFiles {
  recipe: Recipe;
  /** Burnish's data folder. */
  home: string;
  out: string;
  python?: string;
}

export type Fitted = { report: Report } | { tooLittleData: string };

/** Trains an adapter into the folder `out`, which appears only when it is whole. */
export async function fitAdapter(fitting: Fitting): Promise<Fitted> {
  const { recipe, out } = fitting;
  const draft = await makeDraft(out);
  try {
    const answer = await askTrainer(fitting, draft);
    if ('problem' in answer) {
      if (answer.tooLittleData) return { tooLittleData: answer.problem };
      throw new Problem('invalid', answer.problem);
    }
    const serving = servingOf(recipe, out, answer.report.newTemplate);
    const report = { adapter: out, recipe, ...answer.report, serving };
    await writeFile(path.join(draft, 'report.json'), `${JSON.stringify(report, null, 2)}\n`);
    await rename(draft, out);
    return { report };
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** A model is a folder if there is one of its name, and else a name on the Hub. */
export function locateModel(model: string, from: string): string {
  const folder = path.resolve(from, model);
  return existsSync(folder) ? folder : model;
}

async function makeDraft(out: string): Promise<string> {
  const draft = `${out}.${process.pid}.partial`;
  try {
    const entries = await readdir(out).catch((error) => (codeOf(error) === 'ENOENT' ? [] : Promise.reject(error)));
    if (entries.length > 0) throw new Error('it is not empty');
    await mkdir(draft, { recursive: true });
    return draft;
  } catch (cause) {
    throw new Problem('invalid', `The adapter cannot go to ${out}: ${messageOf(cause)}. Give --out a new folder.`);
  }
}

async function askTrainer(fitting: Fitting, draft: string) {
  const { recipe, data, heldOut, env, signal, log } = fitting;
  const plan = {
    method: recipe.method,
    model: recipe.model,
    data,
    held_out: heldOut ?? null,
    out: draft,
    epochs: recipe.epochs,
    learning_rate: recipe.learningRate,
    batch_size: recipe.batchSize,
    rank: recipe.rank,
    beta: recipe.beta,
    max_tokens: recipe.maxTokens,
    min_rows: recipe.minRows,
    seed: recipe.seed,
  };
  const output = await runProgram(await pythonFor(fitting), ['-m', 'burnish_train'], {
    env: trainingEnvironment(env),
    signal,
    log,
    input: `${JSON.stringify(plan)}\n`,
    remedy: `No adapter was saved. The trainer needs Python 3.11 or later with the packages of ${REQUIREMENTS}.`,
  });
  try {
    return Answer.parse(JSON.parse(output));
  } catch (cause) {
    throw new Problem('unavailable', 'The trainer gave no report. Is --python a Python interpreter?', { cause });
  }
}

async function pythonFor({ python, home, env, signal, log }: Fitting): Promise<string> {
  const named = python ?? env.BURNISH_PYTHON?.trim();
  if (!named) return installPython(path.join(home, 'trainer'), [REQUIREMENTS], { env, signal, log });
  return named.includes(path.sep) ? path.resolve(named) : named;
}

export function adaptersOf({ store, repository }: Project): string {
  return dataFolderOf(store.home, repository, 'adapters');
}

/** Exports both splits for the length of `work`. Too little data is seen here, before gigabytes are installed for it. */
export async function withExports<T>(
  project: Project,
  { recipe, signal, log }: Pick<Fitting, 'recipe' | 'signal'> & Partial<Pick<Fitting, 'log'>>,
  work: (files: Required<DataFiles>) => Promise<T>,
): Promise<T | { tooLittleData: string }> {
  const { method, view, minRows } = recipe;
  const folder = await mkdtemp(path.join(tmpdir(), 'burnish-train-'));
  // KTO has only patches, whichever view the settings prefer.
  const request = { format: method, view: method === 'kto' ? undefined : view, signal };
  const exportSplit = (split: 'train' | 'test') =>
    exportDataset(project, { ...request, split, out: path.join(folder, `${split}.jsonl`) });
  try {
    const training = await exportSplit('train');
    const leaks = leakWarnings(training);
    if (training.rows < minRows) {
      const lack = `Too few rows to train on: ${training.rows}, where ${minRows} or more are needed.`;
      const remedy = `Carry out more requests; \`burnish export --format ${method}\` says which runs give no row, and why.`;
      return { tooLittleData: [lack, remedy, ...leaks].join(' ') };
    }
    for (const warning of leaks) log?.(warning);
    return await work({ data: training.file, heldOut: (await exportSplit('test')).file });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
