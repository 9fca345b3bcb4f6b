// What has to be known before the first candidate: how the tests do on the original, what they reach, and the history.
import { plural, seconds } from '../../../config/words.ts';
import { runErrand } from '../../../jobs/fleet/ask.ts';
import type { CheckResult } from '../../../shapes/check.ts';
import { builtCopiesOf } from './built-copies.ts';
import { PROBED_RUN } from './errands.ts';
import { revertsIn, writtenBy } from './history.ts';
import type { LabKey } from './lab.ts';
import type { Making } from './make-task.ts';
import { createPlan, type Plan } from './plan.ts';
import { type Measure, measureOf } from './prove.ts';
import { measureReach } from './reach.ts';
import type { Source, SourceFunction } from './sources.ts';

interface Job extends Pick<Making, 'project' | 'origin' | 'ledger'> {
  onProgress?(line: string): void;
}

interface Means {
  lab: LabKey;
  signal: AbortSignal;
  sources: Source[];
  /** Every run of the whole suite on the original, once there are enough. */
  allRuns(): Promise<CheckResult[]>;
}

export async function survey(
  job: Job,
  { lab, signal, sources, allRuns }: Means,
): Promise<{ plan: Plan; measure: Measure }> {
  const { project, origin, ledger, onProgress } = job;
  const { git } = project.repository;
  const asking = { project, signal, commits: [origin.commit] };
  const { reach, probedMs } = await measureReach(sources, (probed) => runErrand(PROBED_RUN, { lab, probed }, asking));
  const measure = measureOf(await allRuns(), probedMs);

  const all = sources.flatMap((source) => source.functions);
  const reached = all.filter(({ blocks }) => blocks.some((block) => reach.has(block)));
  const extent = `${reached.length} of ${plural(all.length, 'function')}`;
  onProgress?.(`The tests take ${seconds(measure.quickestMs)}, and reach ${extent}.`);
  const { ignored } = measure.standard;
  if (ignored.length > 0) {
    onProgress?.(`No task will count ${plural(ignored.length, 'failing or flaky test')}, such as ${ignored[0]}.`);
  }

  const mined = ledger.everyTask.filter(({ source }) => source !== 'synth');
  const heldOut = mined.filter(({ split }) => split === 'test');
  const answers = await writtenBy(git, heldOut, sources);
  if (answers.size > 0)
    onProgress?.(`Leaving out ${plural(answers.size, 'function')} with the answer to a held-out task.`);
  const copies = await builtCopiesOf(project, origin.tree, reached);
  if (copies.size > 0) {
    const [file] = copies.values();
    onProgress?.(
      `Leaving out ${plural(copies.size, 'function')} with a copy in a generated file, such as ${file}. To use them, commit a .burnishignore that hides such files.`,
    );
  }
  const isUsable = (one: SourceFunction) => !answers.has(one) && !copies.has(one);
  const reverts = await revertsIn(project, { head: origin.commit, sources, reach, tasks: mined });
  const plan = createPlan({
    functions: all.filter(isUsable),
    reach,
    reverts: reverts.filter((revert) => revert.functions.every(isUsable)),
    earlier: ledger.everyTask,
    inSuite: ledger.tasks,
    testShare: project.settings.evals.testShare,
    mostFailing: measure.mostFailing,
  });
  return { plan, measure };
}
