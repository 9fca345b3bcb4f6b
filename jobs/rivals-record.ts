import { BRIEFING } from '../agents/coder.ts';
import { conversationName } from '../agents/loop/conversation.ts';
import type { Attempt } from '../shapes/attempt.ts';
import type { Stop } from '../shapes/run.ts';
import type { RolloutKey } from '../shapes/spec.ts';
import type { Store } from '../store/store.ts';
import type { Rival } from '../store/tables/rivals.ts';

/** The record of a run as a whole. As with `RolloutRecord` only data passes, and each call is safe to make again. */
export interface RivalsRecord {
  rivals(): Promise<Rival[]>;
  allAttempts(): Promise<Attempt[]>;
  /** Whether the first rival has its briefing. */
  isBriefed(): Promise<boolean>;
  /** Starts the others' conversations with it. */
  shareBriefing(): Promise<void>;
  /** Has the run show the rival that it is about to pause for. */
  showRival(candidate: number): Promise<void>;
  endRival(candidate: number, stop: Stop): Promise<void>;
  /** With `wake`, the run goes on after `stop` to read a message. */
  chooseRival(candidate: number, how: { stop: Stop; wake: boolean }): Promise<void>;
}

export function rivalsRecord(store: Store, { runId, round }: RolloutKey): RivalsRecord {
  const from = conversationName('coder', 1);
  const rivals = () => store.rivals.of(runId);

  async function rivalNumbered(candidate: number): Promise<Rival> {
    const rival = (await rivals()).find((one) => one.candidate === candidate);
    if (!rival) throw new Error(`Run ${runId} has no candidate ${candidate}.`);
    return rival;
  }

  return {
    rivals,
    allAttempts: () => store.attempts.of(runId),
    isBriefed: () => store.conversations.holds(runId, from, BRIEFING),
    async shareBriefing() {
      for (const { candidate } of (await rivals()).slice(1)) {
        await store.conversations.copy(runId, { from, to: conversationName('coder', candidate), through: BRIEFING });
      }
    },
    showRival: async (candidate) => store.rivals.show(await rivalNumbered(candidate)),
    async endRival(candidate, stop) {
      const { work } = await rivalNumbered(candidate);
      const { steps } = await store.spans.meter(runId, round, candidate)();
      const candidates = (await rivals()).length;
      await store.rivals.end(runId, { type: 'candidate', candidate, candidates, round, stop, work, steps });
    },
    chooseRival: async (candidate, how) => store.rivals.choose(await rivalNumbered(candidate), how),
  };
}
