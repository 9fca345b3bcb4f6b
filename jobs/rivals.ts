// Several Coders try one request side by side, and the best one's work is delivered.

import { AsyncResource } from 'node:async_hooks';
import { Annotation, END, Send, START, StateGraph } from '@langchain/langgraph';
import { exceededBudget } from '../agents/budget.ts';
import { conversationName, openConversation, unheardMessages } from '../agents/loop/conversation.ts';
import { briefRollout, closeRollout, type Means, runRollout } from '../graph/rollout.ts';
import { CANCELLATION, throwStorageFault } from '../graph/stop.ts';
import { keepTracesLocal } from '../models/telemetry.ts';
import type { Attempt } from '../shapes/attempt.ts';
import { CANCELLED, endedWell, type Stop, stopFor } from '../shapes/run.ts';
import type { RolloutSpec } from '../shapes/spec.ts';
import type { Rival } from '../store/tables/rivals.ts';
import type { RivalsRecord } from './rivals-record.ts';
import { asRival } from './spec.ts';
import { createWorker } from './worker.ts';

export interface Contest {
  record: RivalsRecord;
  meansOf(spec: RolloutSpec): Means;
  /** The run's, as if it had one Coder. */
  spec: RolloutSpec;
  signal: AbortSignal;
  /** Takes a free slot of the worker, if there is one, and gives the function that returns it. */
  borrow(): (() => void) | undefined;
}

/** A rival that has not ended: it waits for an answer, or broke off on a fault that its run outlasts. */
type Holdup = { candidate: number } & ({ stop: Stop } | { error: unknown });

/** Takes a run to its stop: its one rollout, or its rivals. */
export async function runRollouts(contest: Contest): Promise<Stop> {
  const { record, spec, meansOf } = contest;
  return (await record.rivals()).length > 0 ? runRivals(contest) : runRollout(spec, meansOf(spec));
}

/**
 *           ┌─ rival ─┐
 * brief → Send  rival  → choose → remember → deliver
 *           └─ rival ─┘
 *
 * Every step reads from the record what is left to do, so this is safe to call again after a crash or a pause.
 */
async function runRivals(contest: Contest): Promise<Stop> {
  const { record, spec, signal } = contest;
  const { rivals } = record;

  if (!(await rivals()).some(({ isChosen }) => isChosen)) {
    const unbriefed = await brief(contest, await rivals());
    if (unbriefed) return unbriefed;
    const asking = await fanOut(
      contest,
      (await rivals()).filter(({ stop }) => !stop),
    );
    // One that was under way before a crash may not have had its turn since. What cannot be cleared waits for a sweep.
    for (const rival of await rivals()) {
      await closeRollout(...rolloutOf(contest, rival)).catch((error: unknown) => throwStorageFault(error, []));
    }

    if (asking && signal.reason !== CANCELLATION) {
      await record.showRival(asking.candidate);
      return asking.stop;
    }
    await choose(contest, await rivals());
  }

  const chosen = (await rivals()).find(({ isChosen }) => isChosen);
  if (!chosen?.stop) return CANCELLED;
  const best = { ...spec, candidate: chosen.candidate, chosen: chosen.stop };
  return runRollout(best, contest.meansOf(best));
}

function rolloutOf({ spec, meansOf }: Contest, rival: Rival): [RolloutSpec, Means] {
  const own = asRival(spec, rival);
  return [own, meansOf(own)];
}

/** Rivals start alike, from the first one's briefing and plan. A stop before that is no rival's doing, and is the run's. */
async function brief(contest: Contest, [first]: Rival[]): Promise<Stop | null> {
  if (first && !(await contest.record.isBriefed())) {
    const stop = await briefRollout(...rolloutOf(contest, first));
    if (stop) return stop;
  }
  await contest.record.shareBriefing();
  return null;
}

/** Runs the rivals on the run's own slot of the worker, and on those that are free. Gives the first that asks something. */
async function fanOut(contest: Contest, open: Rival[]): Promise<{ candidate: number; stop: Stop } | undefined> {
  const borrowed = open.slice(1).flatMap(() => contest.borrow() ?? []);
  const holdups: Holdup[] = [];
  let left = open.length;
  // Not LangGraph's `maxConcurrency`, which drops the tasks that wait once none is under way.
  const slots = createWorker({ concurrency: 1 + borrowed.length });

  async function tryOne(rival: Rival): Promise<void> {
    const { candidate } = rival;
    try {
      // One that started after another has asked would run into the same question.
      const stop = holdups.length === 0 && (await play(contest, rival));
      if (stop) holdups.push({ candidate, stop });
    } catch (error) {
      // It is thrown once those under way have come to rest.
      holdups.push({ candidate, error });
    }
    if (--left <= borrowed.length) borrowed.pop()?.();
  }

  // Bound here, or LangGraph would take each rollout's pipeline for a part of this graph, and mix their checkpoints.
  const node = AsyncResource.bind((rival: Rival) => slots.add(() => tryOne(rival)).then(() => ({})));

  keepTracesLocal();
  await new StateGraph(Annotation.Root({ open: Annotation<Rival[]> }))
    .addNode('rival', node)
    .addConditionalEdges(START, (state) => state.open.map((one) => new Send('rival', one)), ['rival'])
    .addEdge('rival', END)
    .compile()
    .invoke({ open });

  for (const holdup of holdups) if ('error' in holdup) throw holdup.error;
  return holdups.filter((holdup) => 'stop' in holdup).sort((a, b) => a.candidate - b.candidate)[0];
}

/** Takes a rival to its end, unless the run is cancelled or has no budget left for it. Gives its stop if it asks something. */
async function play(contest: Contest, rival: Rival): Promise<Stop | undefined> {
  const [spec, means] = rolloutOf(contest, rival);
  const isSpent = async () => exceededBudget('coder', { ...(await means.record.spending()), steps: 0 }, spec.limits);
  if (contest.signal.reason === CANCELLATION || (rival.candidate > 1 && (await isSpent()))) return undefined;
  const stop = await runRollout(spec, means);
  if (stop.asks) return stop;
  await contest.record.endRival(rival.candidate, stop);
  return undefined;
}

/** Chooses none if the run was cancelled before any rival had ended or written anything. */
async function choose(contest: Contest, rivals: Rival[]): Promise<void> {
  const isCancelled = contest.signal.reason === CANCELLATION;
  const [first, ...others] = rivals.filter(({ stop, work }) => stop || work);
  if (!first) return;
  if (!isCancelled && rivals.some(({ stop }) => !stop)) {
    const text = `The run's budget lasted for only ${1 + others.length} of its ${rivals.length} candidates.`;
    await contest.meansOf(contest.spec).record.event({ type: 'warning', text });
  }

  const attempts = await contest.record.allAttempts();
  const best = bestOf([first, ...others], attempts);
  const { candidate } = best;
  const isAccepted = attempts.some((attempt) => attempt.candidate === candidate && attempt.accepted);
  const [spec, { record }] = rolloutOf(contest, best);
  const own = best.stop ?? exceededBudget('coder', await record.spending(), spec.limits);
  const stop = isAccepted ? stopFor('accepted') : (!isCancelled && own) || CANCELLED;

  // What the user said of their own accord after the winner had ended must not be lost on it.
  const conversation = await openConversation(record, conversationName('coder', candidate));
  const hasNews = (await unheardMessages({ record, candidate }, conversation)).some(({ question }) => !question);
  await contest.record.chooseRival(candidate, { stop, wake: hasNews && endedWell(stop.status) && !isCancelled });
}

/**
 * Accepted beats an answer that nothing needs to change, which beats rejected. Then the higher reward, then fewer
 * attempts, then a proven change, then the first. A candidate with no verdict comes last, though before one that wrote
 * nothing.
 */
export function bestOf([first, ...others]: [Rival, ...Rival[]], attempts: Attempt[]): Rival {
  const merits = ({ candidate, work, stop }: Rival): number[] => {
    if (stop?.cause === 'no-change') return [2, 0, 0];
    const judged = attempts.filter((attempt) => attempt.candidate === candidate && attempt.reward);
    const result = judged.findLast(({ accepted }) => accepted) ?? judged.at(-1);
    if (!result?.reward) return [0, work ? 1 : 0, 0];
    return [result.accepted ? 3 : 1, result.reward.total, -judged.length, result.proven ? 1 : 0];
  };

  return others.reduce((best, rival) => {
    const toBeat = merits(best);
    const lead = merits(rival)
      .map((merit, i) => merit - (toBeat[i] ?? 0))
      .find((difference) => difference !== 0);
    return lead && lead > 0 ? rival : best;
  }, first);
}
