// An episode on a worker. The worker asks its coordinator for each step, and so needs no address of its own.

import { EventEmitter } from 'node:events';
import { until } from '../../config/wait.ts';
import { type Errand, requireWorker, runErrand } from '../../jobs/fleet/ask.ts';
import { type Answer, outputOf, toFault } from '../../jobs/fleet/protocol.ts';
import type { EvalTask } from '../../shapes/evals/eval-task.ts';
import type { FoundTask } from '../evals/tasks/find.ts';
import { type Episode, type EpisodeOptions, openEpisode } from './episode.ts';
import { type Past, pastOf } from './record.ts';
import type { Calls, Opening, StepResult } from './shapes.ts';

interface Trainer extends Past {
  /** Turn 0 is the opening. Gives the next turn's calls, or null if there are none yet. */
  exchange(turn: number, answer?: Answer): Promise<Calls | null>;
}

const LONGEST_WAIT_MS = 5000;

export const episodeErrand: Errand<{ id: string; task: EvalTask; model?: string }, never, Trainer> = {
  name: 'episode',
  kind: 'episode',
  async run({ task, ...options }, { project, source, calls: trainer, settle, ...site }) {
    const ending = new AbortController();
    const signal = AbortSignal.any([site.signal, ending.signal]);
    const episode = await openEpisode({ task, project, source }, { ...options, signal, past: trainer });
    try {
      await settle();
      let answer: Answer = { output: episode.opening };
      for (let turn = 0; ; turn++) {
        let calls = await trainer.exchange(turn, answer);
        while (!calls) {
          signal.throwIfAborted();
          calls = await trainer.exchange(turn);
        }
        answer = await episode.step(calls).then(
          (output) => ({ output }),
          (error: unknown) => (signal.aborted ? Promise.reject(error) : { problem: toFault(error) }),
        );
      }
    } finally {
      ending.abort();
      await episode.close();
    }
  },
};

/** The job lasts until `signal` aborts. */
export async function openOnFleet(found: FoundTask, { signal, ...options }: EpisodeOptions): Promise<Episode> {
  const { task, project, source } = found;
  await requireWorker(project);
  const wakeUps = new EventEmitter();
  let now: { turn: number; calls?: Calls; answer?: Answer } = { turn: 0 };
  let end: { error: unknown } | undefined;

  const trainer: Trainer = {
    ...pastOf(found),
    async exchange(turn, answer) {
      if (turn === now.turn) now.answer ??= answer;
      wakeUps.emit('wake');
      const endsAt = performance.now() + LONGEST_WAIT_MS;
      await until(() => now.turn > turn || performance.now() > endsAt, { signal, wakeUps, everyMs: 1000 });
      return (now.turn > turn && now.calls) || null;
    },
  };
  const commits = [task.base, task.solution ?? []].flat();
  const ended = runErrand(
    episodeErrand,
    { ...options, task },
    { project, source, commits, signal, calls: trainer },
  ).catch((error: unknown) => {
    end = { error };
    wakeUps.emit('wake');
  });

  async function answered(): Promise<unknown> {
    await until(() => now.answer ?? end, { wakeUps, everyMs: 1000 });
    if (now.answer) return outputOf(now.answer);
    throw end?.error;
  }

  return {
    opening: (await answered()) as Opening,
    async step(calls) {
      now = { turn: now.turn + 1, calls };
      wakeUps.emit('wake');
      return (await answered()) as StepResult;
    },
    close: () => ended,
  };
}
