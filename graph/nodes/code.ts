import { exhausted } from '../../agents/budget.ts';
import { type Coder, openCoder } from '../../agents/coder.ts';
import { readLines } from '../../workspace/git/trees.ts';
import type { RunContext } from '../context.ts';
import type { Update } from '../state.ts';
import { submitAttempt } from '../work.ts';

/** Tells the Coder what stood against its last attempt, and lets it work until it makes the next. */
export async function code(context: RunContext): Promise<Update> {
  const { store, runId, round, repository, limits, log } = context;
  const coder = await coderOf(context);

  const last = (await store.attempts.of(runId)).at(-1);
  if (last?.reward && !last.accepted) {
    const originals = last.duplicates.map(({ original }) => readLines(repository.git, last.commit, original));
    await coder.reject(last, await Promise.all(originals));
    if ((await store.attempts.judgedIn(runId, round)).length >= limits.attempts) {
      return { stop: exhausted('attempts', limits.attempts === 1 ? '1 attempt' : `${limits.attempts} attempts`) };
    }
  }

  const end = await coder.work();
  if (end.kind === 'finished') return {};
  if (end.kind === 'stopped') return { stop: end.stop };
  await log.event({ type: 'question', text: end.question });
  const reason = `The Coder asks: ${end.question}\nSend a message with the answer.`;
  return { asking: true, stop: { status: 'needs_human', reason } };
}

export async function coderOf(context: RunContext): Promise<Coder> {
  const { acceptance } = await context.store.runs.row(context.runId);
  return openCoder(context, {
    ...context,
    frozen: acceptance.map((file) => file.path),
    submit: (summary) => submitAttempt(context, summary),
  });
}
