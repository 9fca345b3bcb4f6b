// Teaching that happens outside a run: at once after a verdict, and in the night.
import { NO_ANSWER } from '../../agents/memory.ts';
import { Problem } from '../../config/problem.ts';
import { drawCorrections } from '../../graph/corrections.ts';
import type { Project } from '../../jobs/project.ts';
import { ownRequestOf } from '../../jobs/record.ts';
import { sessionAbout } from '../../jobs/spec.ts';
import type { Signal } from '../../shapes/learning/signal.ts';

const MOST_STALLS = 3;

/**
 * Gives the ids of the lessons that a run's signal has taught, or none if another process has seen to it. The calls are
 * booked to the run. Throws if it has taught nothing yet.
 */
export function teach(project: Project, signal: Signal & { runId: string }, stop: AbortSignal): Promise<string[]> {
  const { store, repository } = project;

  async function work(): Promise<string[]> {
    if (!(await store.signals.isWaiting(signal.id))) return [];
    const run = await store.runs.row(signal.runId);
    const session = await sessionAbout(project, run, stop);
    const lessons = await store.lessons.active(repository.id);
    const edits = await drawCorrections({ ...project, session }, signal, { request: ownRequestOf(run), lessons });
    if (edits) return store.signals.settle([signal.id], edits);

    await store.signals.noteStall(signal.id);
    if (signal.stalls + 1 < MOST_STALLS) throw new Problem('invalid', NO_ANSWER);
    await store.signals.settle([signal.id], { add: [], retire: [] });
    throw new Problem('invalid', `${NO_ANSWER} That was the last try: write the lesson with \`burnish lessons add\`.`);
  }

  // One at a time, so that each sees what the one before has taught.
  return store.exclusively(`teach-${repository.id}`, work, { signal: stop });
}
