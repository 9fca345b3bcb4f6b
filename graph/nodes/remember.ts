import { askForLessons } from '../../agents/memory.ts';
import { messageOf } from '../../config/problem.ts';
import { storageFaultIn } from '../../store/faults.ts';
import { visibleDiff } from '../../workspace/git/diff.ts';
import type { RunContext } from '../context.ts';
import { fullRequest } from '../history.ts';
import { SHUTDOWN } from '../interruptions.ts';
import type { State, Update } from '../state.ts';

const STORED_LESSONS_SHOWN = 20;

/** Embeds the diff and updates the lessons, after success and failure alike. The commit and its rewards stand whatever happens here. */
export async function remember(context: RunContext, { stop }: State): Promise<Update> {
  // A provider's failure says nothing about this repository.
  if (stop?.status === 'failed') return {};
  try {
    await learn(context);
  } catch (error) {
    if (context.signal.reason === SHUTDOWN || storageFaultIn(error)) throw error;
    await context.log.event({ type: 'warning', text: `No lesson was recorded. ${messageOf(error)}` });
  }
  return {};
}

async function learn(context: RunContext): Promise<void> {
  const { store, runId, round, repository, memory, isHidden } = context;
  const attempts = (await store.attempts.of(runId)).filter((attempt) => attempt.reward);
  const last = attempts.at(-1);
  if (!last || (await store.attempts.judgedIn(runId, round)).length === 0 || (await hasLearned(context))) return;

  const run = await store.runs.row(runId);
  const diff = await visibleDiff(repository.git, { from: run.base, to: last.commit }, isHidden);
  await memory.examples.embed({ runId, prompt: run.prompt, commit: last.commit, accepted: last.accepted, diff });

  const request = await fullRequest(context);
  const lessons = (await memory.lessons(`${request}\n${diff}`)).slice(0, STORED_LESSONS_SHOWN);
  await store.lessons.edit(
    run,
    await askForLessons(context, { name: `memory/${round}`, request, attempts, diff, lessons }),
  );
}

/** A replay must not bring back a lesson that another run has retired since. */
async function hasLearned({ store, runId }: RunContext): Promise<boolean> {
  return (await store.events.ofTypes(runId, ['attempt', 'learned'])).at(-1)?.type === 'learned';
}
