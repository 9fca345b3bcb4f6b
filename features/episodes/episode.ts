import { joinParagraphs } from '../../agents/prompt.ts';
import type { Limits } from '../../config/settings.ts';
import { plural } from '../../config/words.ts';
import { code } from '../../graph/nodes/code.ts';
import { type Score, scoreUnchecked } from '../../rewards/score.ts';
import type { Message } from '../../shapes/message.ts';
import type { Stop } from '../../shapes/run.ts';
import { treeOf } from '../../workspace/git/refs.ts';
import { giveBack } from '../../workspace/runtime/environments/copy.ts';
import { openTaskCopy } from '../evals/tasks/copy.ts';
import type { FoundTask } from '../evals/tasks/find.ts';
import { requireTested, scoreTask } from '../evals/tasks/grade.ts';
import { createPolicy } from './policy.ts';
import { type Past, pastOf } from './record.ts';
import { briefedRollout, stopRollout } from './rollout.ts';
import type { Calls, Opening, StepResult } from './shapes.ts';

/** All the state of one episode. Only plain data goes in or comes out, so it may be in another process. */
export interface Episode {
  opening: Opening;
  /** One at a time. If grading throws, the next step grades again and runs no call. */
  step(calls: Calls): Promise<StepResult>;
  /** Clears away what it holds. Its signal must have been aborted, and its last step have ended. */
  close(): Promise<void>;
}

export interface EpisodeOptions {
  id: string;
  model?: string;
  signal: AbortSignal;
}

export async function openEpisode(
  found: FoundTask,
  { id, model, signal, past = pastOf(found) }: EpisodeOptions & { past?: Past },
): Promise<Episode> {
  const { task } = found;
  requireTested(task);
  const policy = createPolicy();
  const copy = await openTaskCopy(found, signal);
  const closeCopy = async (error: unknown) => {
    await copy.close();
    throw error;
  };
  const briefed = await briefedRollout({ id, found, copy, model, past, reply: policy.reply, signal }).catch(closeCopy);
  const { rollout, transcript } = briefed;

  const asked = policy.asked();
  const ended = code(rollout).finally(() => stopRollout(rollout));
  const { tools } = await Promise.race([asked, ended.then(() => asked)]).catch(closeCopy);
  const opening: Opening = {
    messages: transcript.flatMap(({ role, content }) =>
      role === 'system' || role === 'user' ? { role, content } : [],
    ),
    tools: tools.map((tool) => ({ type: 'function', function: tool })),
  };

  async function grade(stop?: Stop | null): Promise<Score> {
    // Less than any try earns, so that it never pays to run into a limit.
    if (stop) return scoreUnchecked('unusable', describeStop(stop, rollout.spec.limits));
    const { workspace, base } = copy;
    const { work } = await rollout.record.progress();
    return scoreTask(workspace, task, { tree: await treeOf(workspace.repository.git, work ?? base), signal });
  }

  return {
    opening,

    async step(calls) {
      const next = policy.asked().then(() => undefined);
      policy.answer(calls);
      const end = await Promise.race([ended, next]);
      const results = lastResults(transcript);
      if (!end) return { results, done: false, reward: null, score: null };
      const hasFinished = transcript.some((message) => message.role === 'tool' && message.ends);
      const score = await grade(hasFinished ? undefined : end.stop);
      return { results, done: true, reward: score.reward, score };
    },

    async close() {
      await ended.catch(() => {});
      await giveBack(rollout.worktree);
      await copy.close();
    },
  };
}

/** What a run's Coder would next be told in messages of their own, such as a file's rules, follows the last result. */
function lastResults(transcript: readonly Message[]): StepResult['results'] {
  const news = transcript.slice(transcript.findLastIndex(({ role }) => role === 'assistant') + 1);
  const results = news.filter(({ role }) => role === 'tool');
  const notes = news.flatMap((message) => (message.role === 'user' && !message.compaction ? message.content : []));
  return results.map(({ content }, i) => ({
    content: i === results.length - 1 ? joinParagraphs(content, ...notes) : content,
  }));
}

function describeStop({ cause }: Stop, { steps, minutes }: Limits): string {
  if (cause === 'steps') return `The episode used its ${plural(steps, 'step')} (limits.steps), and did not finish.`;
  if (cause === 'minutes') return `The episode's tools used its ${plural(minutes, 'minute')} (limits.minutes).`;
  return 'The episode kept making calls that gave no new result.';
}
