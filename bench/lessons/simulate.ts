import { isDueToRetire } from '../../memory/lessons/curation.ts';
import { effectOf, standingOf } from '../../memory/lessons/evidence.ts';
import { drawFor, type Tried } from '../../memory/lessons/holdout.ts';
import { draw } from '../../rewards/maths/draw.ts';

export interface World {
  seed: number;
  /** The share of runs that succeed without the lesson. */
  baseRate: number;
  effect: number;
  holdout: number;
  /** How many runs the lesson bears on. */
  runs: number;
}

export interface Fate {
  end: 'retired' | 'proven' | 'undecided';
  afterRuns: number;
  /** At some look, the interval left out the true effect. */
  wasMissed: boolean;
}

/** One lesson's life under the product's holdout and curation. It is judged after every run, the worst case of peeking. */
function simulateLesson({ seed, baseRate, effect, holdout, runs }: World, name: string): Fate {
  const trial = { shown: { runs: 0, successes: 0 }, withheld: { runs: 0, successes: 0 } };
  const lesson: Tried = { id: `${seed} ${baseRate} ${effect} ${name}`, source: 'run', pinned: false, uses: 0, trial };
  let wasMissed = false;

  for (let run = 1; run <= runs; run++) {
    const { inTrial, withheld } = drawFor(lesson, { runId: String(run), holdout });
    if (!withheld) lesson.uses++;
    if (!inTrial) continue;

    const side = withheld ? trial.withheld : trial.shown;
    side.runs++;
    if (draw(seed, lesson.id, run) < baseRate + (withheld ? 0 : effect)) side.successes++;

    const measured = effectOf(trial);
    wasMissed ||= measured !== null && (effect < measured.low || effect > measured.high);
    if (isDueToRetire(lesson)) return { end: 'retired', afterRuns: run, wasMissed };
    if (standingOf(trial) === 'proven') return { end: 'proven', afterRuns: run, wasMissed };
  }
  return { end: 'undecided', afterRuns: runs, wasMissed };
}

export function simulateLessons(world: World, count: number): Fate[] {
  return Array.from({ length: count }, (_, i) => simulateLesson(world, String(i)));
}

export function shareOf(fates: Fate[], end: Fate['end']): number {
  return fates.filter((fate) => fate.end === end).length / fates.length;
}
