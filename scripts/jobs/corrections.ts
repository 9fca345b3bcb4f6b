import { hasMemoryModel } from '../../config/models.ts';
import { messageOf, Problem } from '../../config/problem.ts';
import { storageFaultIn } from '../../config/storage-faults.ts';
import { plural } from '../../config/words.ts';
import type { Vouch } from '../../features/corrections/authors.ts';
import { noteCommits } from '../../features/corrections/commits.ts';
import { teach } from '../../features/corrections/teach.ts';
import { targetOf } from '../../graph/workspace.ts';
import type { Project } from '../../jobs/project.ts';
import { ProviderFailure } from '../../models/failure.ts';
import type { Signal } from '../../shapes/learning/signal.ts';
import { resolveCommit } from '../../workspace/git/refs.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import type { Job, Night } from './job.ts';

/** A provider that is down would otherwise be retried for every signal. */
const MOST_FAILURES = 3;

/** Teaches from people's edits and reverts, and from whatever else could not be taught when it was said. */
export const learnCorrections: Job = async (night) => {
  const { project, signal: stop } = night;
  const { store, repository, settings, env } = project;
  const budget = settings.lessons.signalsPerNight;
  if (budget === 0) return { summary: 'lessons.signalsPerNight is 0.', skipped: true };
  if (!hasMemoryModel(settings, env)) return { summary: 'It needs a model, and none is set.', skipped: true };

  const warnings: string[] = [];
  const warn = (start: string, error: unknown) => {
    stop.throwIfAborted();
    if (storageFaultIn(error)) throw error;
    warnings.push(`${start} ${messageOf(error)}`);
  };
  await lookForCommits(night).catch((error: unknown) => warn('Some commits are left for the next night.', error));

  const learned = new Set<string>();
  let [read, failures] = [0, 0];
  for (const signal of await dueSignals(project, budget)) {
    try {
      for (const id of await teach(project, signal, stop)) learned.add(id);
      read++;
    } catch (error) {
      warn(`The ${signal.kind.replace('-', ' ')} of run ${signal.runId} has taught nothing.`, error);
      const isCapped = error instanceof Problem && error.kind === 'too-many';
      if (error instanceof ProviderFailure ? ++failures >= MOST_FAILURES : isCapped) break;
    }
  }

  const waiting = (await store.signals.ofRuns(repository.id)).length;
  const lessons = (await store.lessons.active(repository.id)).filter(({ id }) => learned.has(id)).reverse();
  const summary = [
    read > 0
      ? `${plural(lessons.length, 'lesson')} from ${plural(read, 'signal')}.`
      : waiting === 0 && 'Nothing to learn from.',
    waiting > 0 && `${plural(waiting, 'signal is', 'signals are')} left for the next night.`,
    ...lessons.map(({ id, text }) => `${id}: "${oneLine(text, 120)}"`),
  ];
  return { summary: summary.filter(Boolean).join(' '), counts: { read, learned: lessons.length, waiting }, warnings };
};

async function lookForCommits({ project, signal, fetchTarget }: Night): Promise<void> {
  await fetchTarget();
  const tip = await resolveCommit(project.repository.git, await targetOf(project));
  // Without GitHub there is no list of people, and what is on the target has been let in by one who may write.
  const vouch: Vouch = async (commit) => {
    if (project.settings.delivery.to !== 'github') return true;
    const [{ openGitHub }, { isByWriter }] = await Promise.all([
      import('../../features/delivery/github/client.ts'),
      import('../../features/delivery/github/access.ts'),
    ]);
    return isByWriter(await openGitHub({ ...project, signal }), commit);
  };
  await noteCommits(project, tip, { vouch, stop: signal });
}

/** Words said to Burnish get the budget first, and then the newest commits. They teach in the order in which they came. */
async function dueSignals({ store, repository }: Project, budget: number): Promise<(Signal & { runId: string })[]> {
  const due: (Signal & { runId: string })[] = [];
  for (const { runId, ...signal } of await store.signals.ofRuns(repository.id)) {
    // A run that is under way learns from its own messages, and will have the corrected code.
    if (runId && !(signal.messageId && (await store.runs.isUnderWay(runId)))) due.push({ ...signal, runId });
  }
  const isCommit = ({ kind }: Signal) => Number(kind === 'edit' || kind === 'revert');
  const chosen = new Set(
    due
      .toReversed()
      .sort((a, b) => isCommit(a) - isCommit(b))
      .slice(0, budget),
  );
  return due.filter((signal) => chosen.has(signal));
}
