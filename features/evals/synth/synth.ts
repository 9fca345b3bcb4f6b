// Makes tasks from the code as it is: it breaks the code in many ways, and keeps those that the tests notice.
import { availableParallelism } from 'node:os';
import { joinParagraphs } from '../../../agents/prompt.ts';
import { requireModel } from '../../../config/models.ts';
import { Problem } from '../../../config/problem.ts';
import { requireHomeOutside, targetOf } from '../../../graph/workspace.ts';
import { runErrand } from '../../../jobs/fleet/ask.ts';
import { slotsOfFleet } from '../../../jobs/fleet/means.ts';
import type { Project } from '../../../jobs/project.ts';
import type { CheckResult } from '../../../shapes/check.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import { type Miss, type Synthesis, summaryOfTask } from '../../../shapes/evals/suite.ts';
import { newId } from '../../../store/ids.ts';
import { resolveCommit, treeOf } from '../../../workspace/git/refs.ts';
import { requireTestCommand } from '../tasks/fail-to-pass.ts';
import { ownSuite } from '../tasks/suite.ts';
import { ORIGINAL_RUN } from './errands.ts';
import { closeLabs } from './lab.ts';
import { openLedger } from './ledger.ts';
import { type Making, makeTask, type Origin } from './make-task.ts';
import { readSources } from './sources.ts';
import { survey } from './survey.ts';

/** Of the whole suite on the original. They set the standard, and show the flaky tests. */
const ORIGINAL_RUNS = 4;
/** When this many candidates give no task, the tests do not run this code, or do not say which of them fail. */
const MOST_IN_VAIN = 20;
const MOST_ON_ONE_MACHINE = 8;

export interface SynthOptions {
  suite?: string;
  /** By default, the target. */
  ref?: string;
  /** Tasks from earlier times count too, so that the same command adds nothing the second time. */
  limit: number;
  /** Runs again the candidates that proved nothing before. */
  retry?: boolean;
  reword?: boolean;
  /** By default, one worktree for each core, or as many as a fleet can hold. */
  concurrency?: number;
  signal: AbortSignal;
  onProgress?(line: string): void;
  onTried?(progress: { tasks: number; tried: number }): void;
}

/** One call's work. */
interface Job extends SynthOptions, Pick<Making, 'project' | 'origin' | 'ledger'> {
  rewording?: Making['reword'];
  counts: Pick<Synthesis, 'added' | 'tried' | 'skipped'>;
}

/** Tasks are stored as they come, so those that are proven outlast Ctrl-C. */
export async function synthesiseTasks(project: Project, options: SynthOptions): Promise<Synthesis> {
  const { limit, retry, signal } = options;
  const key = ownSuite(project, options.suite);
  await requireTestCommand(project);
  await requireHomeOutside(project);
  const rewording = options.reword ? await openRewording(project, signal) : undefined;
  const origin = await originAt(project, options.ref ?? (await targetOf(project)));

  async function synthesise(): Promise<Synthesis> {
    const ledger = await openLedger(project, key, { tree: origin.tree, retry });
    const job: Job = { ...options, project, origin, ledger, rewording, counts: { added: 0, tried: 0, skipped: {} } };
    if (ledger.tasks.length < limit && !ledger.isExhausted) await fillSuite(job).finally(ledger.save);

    const early = isInVain(job) ? 'misses' : 'end';
    const stoppedAt = ledger.tasks.length >= limit ? 'limit' : early;
    if (stoppedAt === 'end') await ledger.noteExhausted();
    return { suite: key.suite, tasks: ledger.tasks.slice(0, limit).map(summaryOfTask), ...job.counts, stoppedAt };
  }
  // Two at once could put one function on both sides.
  const onWait = async () => options.onProgress?.('Waiting for another `eval synth` in this repository.');
  return project.cache.exclusively(`synth-of-${key.repositoryId}`, synthesise, { signal, onWait });
}

async function originAt({ repository: { git } }: Project, ref: string): Promise<Origin> {
  const commit = await resolveCommit(git, ref);
  const time = await git.text(['log', '-1', '--no-show-signature', '--format=%ct', commit, '--']);
  return { commit, tree: await treeOf(git, commit), committedAt: new Date(Number(time) * 1000).toISOString() };
}

/** The model sees the symptom and nothing else, so it cannot give the fault away. */
async function openRewording(project: Project, signal: AbortSignal): Promise<Making['reword']> {
  const { sessionApart } = await import('../../../jobs/spec.ts');
  const { rewordSymptom } = await import('../../../agents/advisers/reword.ts');
  const { session } = await sessionApart(project, signal);
  requireModel(session.models.memory);
  return async (symptom) => joinParagraphs((await rewordSymptom(session, symptom))?.toWellFormed(), symptom);
}

function isInVain({ counts, ledger }: Job): boolean {
  return ledger.tasks.length === 0 && counts.tried >= MOST_IN_VAIN;
}

/** Each lane has one run of the tests under way. The first to end one surveys the code, while the others run the original's tests. */
async function fillSuite(job: Job): Promise<void> {
  const { project, origin, ledger, limit, counts } = job;
  const sources = await readSources(project, origin.tree, job.signal);
  if (sources.length === 0) {
    throw new Problem(
      'invalid',
      `${origin.commit.slice(0, 7)} has no function in JavaScript, TypeScript, Python or Go outside its tests. Commit the code, or use \`burnish eval mine\`, which takes any language.`,
    );
  }
  job.onProgress?.(`Running the tests on ${origin.commit.slice(0, 7)}, to learn which of them reach which code.`);

  const failed = new AbortController();
  const signal = AbortSignal.any([job.signal, failed.signal]);
  const lab = { id: newId(), commit: origin.commit, tree: origin.tree };
  const runs: Promise<CheckResult>[] = [];
  let surveyed: ReturnType<typeof survey> | undefined;
  let underWay = 0;

  async function work(): Promise<void> {
    async function runOriginal(): Promise<void> {
      const run = runErrand(ORIGINAL_RUN, { lab }, { project, signal, commits: [origin.commit] });
      runs.push(run);
      await run;
    }
    async function allRuns(): Promise<CheckResult[]> {
      while (runs.length < ORIGINAL_RUNS) await runOriginal();
      return Promise.all(runs);
    }
    await runOriginal();
    if (surveyed) await allRuns();
    surveyed ??= survey(job, { lab, signal, sources, allRuns });
    const { plan, measure } = await surveyed;

    while (ledger.tasks.length + underWay < limit && !isInVain(job)) {
      signal.throwIfAborted();
      const candidate = plan.next();
      if (!candidate) return;
      const known = ledger.outcomeOf(candidate.id);
      if (known) {
        plan.settle(candidate, known, { isAdded: false });
        continue;
      }
      underWay++;
      const made =
        ledger.copyOf(candidate.id) ??
        (await makeTask({ ...job, lab, measure, signal, reword: job.rewording }, candidate));
      underWay--;
      plan.settle(candidate, typeof made === 'string' ? made : made.failToPass, { isAdded: typeof made !== 'string' });
      await record(job, candidate.id, made);
      job.onTried?.({ tasks: ledger.tasks.length, tried: counts.tried });
    }
  }

  const here = job.concurrency ?? project.settings.checks?.concurrency ?? availableParallelism();
  const slots = await slotsOfFleet(project, 'proof');
  const wanted = slots ? (job.concurrency ?? slots) : Math.min(here, MOST_ON_ONE_MACHINE);
  const lanes = Array.from({ length: Math.min(wanted, limit - ledger.tasks.length) }, () =>
    work().catch((error: unknown) => failed.abort(error)),
  );
  await Promise.all(lanes);
  await closeLabs(project);
  signal.throwIfAborted();
}

function record({ ledger, counts }: Job, id: string, made: EvalTask | Miss): Promise<void> {
  counts.tried++;
  if (typeof made !== 'string') {
    counts.added++;
    return ledger.add(made);
  }
  counts.skipped[made] = (counts.skipped[made] ?? 0) + 1;
  return ledger.noteMiss(id, made);
}
