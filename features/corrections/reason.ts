// The reason for a verdict, which is stored first and then teaches at once.
import { hash } from 'node:crypto';
import { requireModel, resolveModels } from '../../config/models.ts';
import { messageOf } from '../../config/problem.ts';
import type { Project } from '../../jobs/project.ts';
import { type GivenVerdict, giveVerdict } from '../../rewards/outcomes/verdict.ts';
import { inOwnWords } from './own-words.ts';
import { teach } from './teach.ts';

type ReasonedVerdict = Required<GivenVerdict> & { id: string };

/** Gives the ids of the lessons that the reason has taught, or why it has yet to. The verdict stands either way. */
export async function giveReasonedVerdict(
  project: Project,
  { id: runId, accepted, reason, by }: ReasonedVerdict,
  stop: AbortSignal,
): Promise<{ lessonIds: string[]; fault: string | null }> {
  const { store, repository, settings, env, scrub } = project;
  const { base, commit } = await giveVerdict(store, runId, { accepted, by, reason: scrub(reason).toWellFormed() });
  const said = inOwnWords({ kind: accepted ? 'message' : 'rejection', remarks: [{ words: reason }] }, scrub);
  if (!commit || said.remarks.length === 0 || !(await store.runs.terms(runId)).learns)
    return { lessonIds: [], fault: null };

  // A client that sends the verdict again has not said it twice.
  const key = `verdict/${runId}/${hash('sha1', JSON.stringify([commit, said]))}`;
  await store.signals.add([
    { ...said, repositoryId: repository.id, key, runId, createdBy: by, change: { from: base, to: commit } },
  ]);
  const stored = () => store.signals.withKey(repository.id, key);
  try {
    const signal = await stored();
    if (signal && !signal.lessonIds) {
      requireModel(resolveModels(settings, env).memory);
      await teach(project, { ...signal, runId }, stop);
    }
    return { lessonIds: (await stored())?.lessonIds ?? [], fault: null };
  } catch (error) {
    return { lessonIds: [], fault: stop.aborted ? 'The Memory model had not answered yet.' : scrub(messageOf(error)) };
  }
}
