import {
  addEvalTask,
  getEvalTask,
  getSuite,
  mineHistory,
  removeEvalTask,
  synthesise,
} from '../../../app/evals/suites.ts';
import { plural } from '../../../config/words.ts';
import { DEFAULT_SUITE } from '../../../features/evals/tasks/suite.ts';
import { readAcceptance } from '../../acceptance-file.ts';
import { type CommonOptions, type Result, toRunId } from '../../command.ts';
import { checkoutOf, command, withContext, withInterruptibleContext } from '../../context.ts';
import { formatMining, formatSuite, formatSynthesis, formatTask, formatVerdict } from '../../output/evals/suites.ts';
import { progress } from '../../output/terminal.ts';

type SuiteOptions = CommonOptions & { suite?: string };

export const mine = command(mineHistory, {
  input: ({ suite, limit, retry }: SuiteOptions & { limit: number; retry?: boolean }, range) => ({
    suite,
    range,
    limit,
    retry,
    onProving: (commit, subject) => progress(`Testing ${commit.slice(0, 7)} ${subject}`),
    onVerdict: (verdict) => progress(formatVerdict(verdict)),
  }),
  text: formatMining,
  isNo: ({ tasks }) => tasks.length === 0,
  interruptible: true,
});

type SynthFlags = SuiteOptions & { limit: number; concurrency?: number; reword?: boolean; retry?: boolean };

const PROGRESS_EVERY_MS = 10_000;

export const synth = command(synthesise, {
  input({ suite, limit, concurrency, reword, retry }: SynthFlags, ref) {
    let nextLineAt = 0;
    function onTried({ tasks, tried }: { tasks: number; tried: number }): void {
      if (performance.now() < nextLineAt) return;
      if (nextLineAt > 0) progress(`${tasks} of ${plural(limit, 'task')}, after ${plural(tried, 'candidate')}`);
      nextLineAt = performance.now() + PROGRESS_EVERY_MS;
    }
    return { suite, ref: ref || undefined, limit, concurrency, reword, retry, onTried };
  },
  text: formatSynthesis,
  isNo: ({ tasks }) => tasks.length === 0,
  interruptible: true,
});

export async function add(options: SuiteOptions & { test?: string[] }, run = ''): Promise<Result> {
  const tests = await readAcceptance(await checkoutOf(options), options.test);
  const task = await withInterruptibleContext(options, (context) =>
    addEvalTask.run({ suite: options.suite, runId: toRunId(run), tests }, context),
  );
  return { json: task, text: formatTask(task) };
}

export function tasks(options: SuiteOptions, id?: string): Promise<Result> {
  const { suite: name = DEFAULT_SUITE } = options;
  return withContext(options, async (context) => {
    if (id === undefined) {
      const suite = await getSuite.run({ name }, context);
      return { json: suite, text: formatSuite(suite) };
    }
    const task = await getEvalTask.run({ name, id }, context);
    return { json: task, text: formatTask(task) };
  });
}

export const remove = command(removeEvalTask, {
  input: ({ suite }: SuiteOptions, id) => ({ suite, id }),
  text: ({ suite, removed }) => `Removed ${removed} from the suite "${suite}".`,
});
