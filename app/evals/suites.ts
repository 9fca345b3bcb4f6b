import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';
import { type MineOptions, type Mining, mineTasks } from '../../features/evals/mine/mine.ts';
import type { SynthOptions } from '../../features/evals/synth/synth.ts';
import { addRunToSuite } from '../../features/evals/tasks/from-run.ts';
import { openSuite, ownSuite, taskIn } from '../../features/evals/tasks/suite.ts';
import { EvalTask } from '../../shapes/evals/eval-task.ts';
import { SuiteSummary, Synthesis, summaryOfTask, TaskSummary } from '../../shapes/evals/suite.ts';
import { TestFile } from '../../shapes/hidden-tests.ts';
import { defineOperation } from '../operation.ts';
import { ById, RepoName } from '../schemas.ts';

const OwnSuite = z.string().optional().describe('By default `main`');

export const listSuites = defineOperation({
  name: 'listSuites',
  input: closedObject({ repo: RepoName }),
  output: z.object({ items: z.array(SuiteSummary) }),
  run: async ({ repo }, { store, repositoryIds }) => ({ items: await store.suites.list(await repositoryIds(repo)) }),
});

export const getSuite = defineOperation({
  name: 'getSuite',
  input: closedObject({ name: z.string(), repo: RepoName }),
  output: z.object({ suite: z.string(), tasks: z.array(TaskSummary) }),
  async run({ name, repo }, { project }) {
    const suite = await openSuite(await project(repo), name);
    return { suite: suite.name, tasks: suite.tasks.map(summaryOfTask) };
  },
});

export const getEvalTask = defineOperation({
  name: 'getEvalTask',
  input: closedObject({ name: z.string(), ...ById.shape, repo: RepoName }),
  output: EvalTask,
  run: async ({ name, id, repo }, { project }) => taskIn(await openSuite(await project(repo), name), id),
});

export const mineHistory = defineOperation({
  name: 'mineHistory',
  input: closedObject({
    suite: OwnSuite,
    range: z.string().optional(),
    limit: z.int().positive(),
    retry: z.boolean().optional(),
    onProving: z.custom<MineOptions['onProving']>().optional(),
    onVerdict: z.custom<MineOptions['onVerdict']>().optional(),
  }),
  output: z.custom<Mining>(),
  run: async (options, { project, signal }) => mineTasks(await project(), { ...options, signal }),
});

export const synthesise = defineOperation({
  name: 'synthesise',
  input: closedObject({
    suite: OwnSuite,
    ref: z.string().optional(),
    limit: z.int().positive(),
    retry: z.boolean().optional(),
    reword: z.boolean().optional(),
    concurrency: z.int().positive().optional(),
    onTried: z.custom<SynthOptions['onTried']>().optional(),
  }),
  output: Synthesis,
  async run(options, { project, signal, onProgress }) {
    const { synthesiseTasks } = await import('../../features/evals/synth/synth.ts');
    return synthesiseTasks(await project(), { ...options, signal, onProgress });
  },
});

export const addEvalTask = defineOperation({
  name: 'addEvalTask',
  input: closedObject({ suite: OwnSuite, runId: z.string(), tests: z.array(TestFile).optional() }),
  output: EvalTask,
  run: async ({ runId, ...options }, { project, signal }) =>
    addRunToSuite(await project(), runId, { ...options, signal }),
});

export const removeEvalTask = defineOperation({
  name: 'removeEvalTask',
  input: closedObject({ suite: OwnSuite, ...ById.shape }),
  output: z.object({ suite: z.string(), removed: z.string() }),
  async run({ suite, id }, scope) {
    const project = await scope.project();
    const key = ownSuite(project, suite);
    const task = taskIn(await openSuite(project, key.suite), id);
    await scope.store.suites.remove(key, task.id);
    return { suite: key.suite, removed: task.id };
  },
});
