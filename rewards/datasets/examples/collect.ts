import { isUnderWay } from '../../../shapes/run.ts';
import type { TaughtLesson } from '../../../store/tables/datasets/datasets.ts';
import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import { FORMATS } from '../formats/formats.ts';
import { withCode } from '../git/changes.ts';
import { namesHiddenFile } from '../git/hidden.ts';
import type { Answers } from '../held-out/answers.ts';
import { commitPatches } from '../scored/commits.ts';
import type { Selection } from '../selection.ts';
import { type Collect, type Corpus, type Drop, type Example, modelsOf } from './example.ts';
import { labelledPatches, patchPairs } from './patch-view.ts';
import { isDisowned, outcomeOf } from './rank.ts';
import { isOverruled, wantedForTwins } from './sides.ts';
import { stepPairs, trajectories } from './step-view.ts';
import { scorableTasks } from './task-view.ts';
import { exchangeAt, type Turn } from './turns.ts';

/** The examples that a selection draws from some runs, or from some scored commits. */
export async function* collect(
  corpus: Corpus,
  runs: RunRecord[],
  selection: Selection & { answers?: Answers },
): AsyncIterable<Example | Drop> {
  const { holds } = FORMATS[selection.format];
  if (holds === 'rewards') return yield* rewardsOf(corpus, runs);
  if (runs[0]?.scored) return yield* commitPatches(corpus, runs);

  const ready: RunRecord[] = [];
  for (const run of runs) {
    if (isUnderWay(run.status)) yield 'under-way';
    else if (run.attempts.length === 0 && holds !== 'tasks') yield 'no-attempt';
    else ready.push(run);
  }
  yield* collectorOf(selection)(corpus, ready);
}

function collectorOf({ format, role, view, ...terms }: Selection & { answers?: Answers }): Collect {
  const { holds } = FORMATS[format];
  if (role !== 'coder') return adviceOf(role);
  if (holds === 'tasks') return (corpus, runs) => scorableTasks(corpus, runs, { ...terms, view });
  if (holds === 'pairs') return view === 'patch' ? patchPairs : stepPairs;
  return view === 'patch' ? labelledPatches : trajectories;
}

async function* rewardsOf(corpus: Corpus, runs: RunRecord[]): AsyncIterable<Example | Drop> {
  for await (const [run, code] of withCode(corpus, runs.map(wantedForTwins))) {
    if (run.attempts.length === 0) yield 'no-attempt';
    for (const attempt of run.attempts) {
      yield {
        run,
        attempt,
        isOverruled: isOverruled(run, attempt, code),
        models: modelsOf(attempt),
        source: run.scored ? 'commit' : 'attempt',
        prompt: [],
        tools: [],
        answers: [],
      };
    }
  }
}

/** The Reviewer's or the Memory agent's last call of each conversation, labelled by how its advice turned out. */
function adviceOf(role: 'reviewer' | 'memory'): Collect {
  return async function* (corpus, runs) {
    const { datasets } = corpus;
    const lessons = role === 'memory' ? await datasets.judgedLessons(corpus.repository.id) : [];
    for (const run of runs) {
      const taught = lessons.filter((lesson) => lesson.runId === run.id);
      for (const call of await datasets.lastCalls(run.id, role)) {
        const transcript = await datasets.transcript(run.id, call.conversation);
        const exchange = transcript && exchangeAt(transcript, call.messages);
        if (!exchange) {
          yield 'no-transcript';
          continue;
        }
        const { prompt, tools, answer } = exchange;
        const attempt =
          role === 'reviewer'
            ? run.attempts.find(({ commit }) => call.conversation.endsWith(`/${commit}`))
            : run.attempts.findLast(({ candidate, createdAt }) => candidate === run.candidate && createdAt <= call.at);
        const label = role === 'reviewer' ? labelOfReview(run, attempt, answer) : labelOfLessons(taught, answer);
        if (label === undefined) yield 'outcome-unknown';
        else if (await namesHiddenFile(corpus, run, [...prompt, answer])) yield 'hidden';
        else yield { run, attempt, prompt, tools, label, answers: [answer], source: role, models: [call.model] };
      }
    }
  };
}

/** Only an approval is ever put to the test: what the Reviewer rejects reaches nobody. */
function labelOfReview(run: RunRecord, attempt: JudgedAttempt | undefined, answer: Turn): boolean | undefined {
  const outcome = attempt && outcomeOf(run, attempt);
  if (!outcome || !argumentsIn(answer, 'submit_review')) return undefined;
  if (isDisowned(run, attempt)) return false;
  return outcome.verdict || outcome.landed || undefined;
}

/** One harmful lesson spoils the call. */
function labelOfLessons(taught: TaughtLesson[], answer: Turn): boolean | undefined {
  const written = argumentsIn(answer, 'record_lessons')?.lessons;
  const texts = Array.isArray(written) ? written.map((lesson) => String(lesson?.text).trim()) : [];
  const own = taught.filter(({ text }) => texts.includes(text));
  if (own.some(({ retiredBecause }) => retiredBecause === 'harmful')) return false;
  return own.some(({ pinned, proposedAt }) => pinned || proposedAt) || undefined;
}

function argumentsIn(turn: Turn, tool: string): Record<string, unknown> | undefined {
  return turn.role === 'assistant' ? turn.calls.find(({ name }) => name === tool)?.arguments : undefined;
}
