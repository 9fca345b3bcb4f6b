import { isDeepStrictEqual } from 'node:util';
import type { Transcript } from '../../../store/request-of.ts';
import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import { withCode } from '../git/changes.ts';
import { namesHiddenFile } from '../git/hidden.ts';
import { exclusionOf, isInExcludedPair } from '../pairs/exclusions.ts';
import { type Corpus, type Drop, type Example, modelsOf } from './example.ts';
import { marginOf, type Pair, rivalPairsOf } from './pairs.ts';
import { isGood, isRight } from './rank.ts';
import { hasRivals, isOverruled, type Sides, sidesOf, wantedFor, wantedForTwins } from './sides.ts';
import { tasksOf } from './tasks.ts';
import { type Exchange, exchangeAt, type Turn } from './turns.ts';

/** The first replies in which two rivals differ, after the messages that they share. */
export async function* stepPairs(corpus: Corpus, runs: RunRecord[]): AsyncIterable<Example | Drop> {
  const contested = runs.filter(hasRivals);
  yield* Array<Drop>(runs.length - contested.length).fill('unpaired');

  const wanted = contested.map((run) => wantedFor(run));
  for await (const [run, code] of withCode(corpus, wanted)) {
    for (const task of tasksOf(run)) {
      const sides = sidesOf(run, task, code);
      for (const pair of rivalPairsOf(run, task)) {
        yield typeof pair === 'string' ? pair : await stepPair(corpus, { run, pair, sides });
      }
    }
  }
}

async function stepPair(
  corpus: Corpus,
  { run, pair, sides }: { run: RunRecord; pair: Pair; sides: Sides },
): Promise<Example | Drop> {
  const patches = sides.patchesOf(pair);
  if (typeof patches === 'string') return patches;
  const { chosen, rejected } = pair;
  // The rivals part before their first attempts. If the winner's was rejected, its step there was no better.
  const first = run.attempts.find(({ candidate }) => candidate === chosen.candidate) ?? chosen;
  if (!isRight(first) || (!first.accepted && rejected.solved)) return 'not-good';
  const [better, worse] = [await transcriptOf(corpus, run, chosen), await transcriptOf(corpus, run, rejected)];
  if (!better || !worse) return 'no-transcript';
  const fork = forkOf(better, worse);
  if (typeof fork === 'string') return fork;

  const [{ prompt, tools }] = fork;
  const answers = fork.map(({ answer }) => answer);
  if (await namesHiddenFile(corpus, run, [...prompt, ...answers])) return 'hidden';
  const models = modelsOf(chosen, rejected);
  const isExcluded = exclusionOf(run, pair, sides) !== undefined;
  return {
    run,
    attempt: chosen,
    models,
    source: 'rivals',
    prompt,
    tools,
    answers,
    margin: marginOf(run, pair),
    isExcluded,
  };
}

function forkOf(better: Transcript, worse: Transcript): [Exchange, Exchange] | Drop {
  for (const [position, message] of better.messages.entries()) {
    if (message.role !== 'assistant') continue;
    if (worse.messages[position]?.role !== 'assistant') return 'no-shared-prefix';
    const [ours, theirs] = [exchangeAt(better, position), exchangeAt(worse, position)];
    if (!ours && !theirs) continue;
    if (!ours || !theirs) return 'no-transcript';
    if (isDeepStrictEqual(gistOf(ours.answer), gistOf(theirs.answer))) continue;
    const isShared = isDeepStrictEqual(
      [ours.tools, ours.prompt.map(gistOf)],
      [theirs.tools, theirs.prompt.map(gistOf)],
    );
    const hasFeedback = ours.prompt.some((turn) => turn.role === 'user' && turn.feedback);
    return isShared && !hasFeedback ? [ours, theirs] : 'no-shared-prefix';
  }
  return 'identical';
}

/** A turn without the ids of its calls, which differ however alike the calls are. */
function gistOf(turn: Turn): unknown[] {
  const calls = turn.role === 'assistant' ? turn.calls : [];
  return [turn.role, turn.content, calls.map((call) => [call.name, call.arguments])];
}

/** Each Coder's conversation up to its last accepted attempt, which holds its earlier ones. */
export async function* trajectories(corpus: Corpus, runs: RunRecord[]): AsyncIterable<Example | Drop> {
  for await (const [run, code] of withCode(corpus, runs.map(wantedForTwins))) {
    const accepted = run.attempts.filter((attempt) => attempt.accepted);
    if (accepted.length === 0) yield 'not-good';
    for (const attempt of new Map(accepted.map((last) => [last.candidate, last])).values()) {
      const task = tasksOf(run).find(({ attempts }) => attempts.includes(attempt));
      const twins = task ? sidesOf(run, task, code).twinsOf(attempt) : [attempt];
      const label = isGood(run, attempt);
      const earlier = run.attempts.filter(
        ({ candidate, number }) => candidate === attempt.candidate && number < attempt.number,
      );
      const isExcluded = [...earlier, ...twins].some((held) => isInExcludedPair(run, held));
      const transcript = await transcriptOf(corpus, run, attempt);
      const exchange = transcript && attempt.call && exchangeAt(transcript, attempt.call.messages);
      if (isOverruled(run, attempt, code)) yield 'overruled';
      else if (!exchange) yield 'no-transcript';
      else if (await namesHiddenFile(corpus, run, [...exchange.prompt, exchange.answer])) yield 'hidden';
      else
        yield {
          ...exchange,
          run,
          attempt,
          label,
          isExcluded,
          answers: [exchange.answer],
          source: 'attempt',
          models: modelsOf(attempt),
        };
    }
  }
}

/** A call with no count of messages is the turn of another agent, whose steps Burnish never saw. */
async function transcriptOf({ datasets }: Corpus, run: RunRecord, { call }: JudgedAttempt) {
  return call?.messages ? datasets.transcript(run.id, call.conversation) : undefined;
}
