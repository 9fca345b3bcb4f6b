import type { Effect, Lesson, Standing, StoredLesson, Trial } from '../../store/shapes/lesson.ts';

/** The chance that an interval ever misses the true effect, however often it is read. */
const ALPHA = 0.05;
/** The spread of effects that is expected before any run. The interval is tightest for effects of about this size. */
const PRIOR_VARIANCE = 0.2 ** 2;

/**
 * The difference in success, with a confidence sequence: the effects that a normal-mixture sequential test has no
 * ground to reject. An ordinary interval, read every night, would in time convict every harmless lesson.
 */
export function effectOf(trial: Trial): Effect | null {
  const { shown, withheld } = trial;
  if (shown.runs === 0 || withheld.runs === 0) return null;
  const estimate = shown.successes / shown.runs - withheld.successes / withheld.runs;
  const variance = varianceOf(trial);
  const widening = (variance + PRIOR_VARIANCE) / PRIOR_VARIANCE;
  const margin = Math.sqrt(variance * widening * Math.log((variance + PRIOR_VARIANCE) / (variance * ALPHA ** 2)));
  return { estimate, low: Math.max(estimate - margin, -1), high: Math.min(estimate + margin, 1) };
}

export function standingOf(trial: Trial): Standing {
  const effect = effectOf(trial);
  if (effect && effect.low > 0) return 'proven';
  return effect && effect.high < 0 ? 'harmful' : 'unproven';
}

/** The best guess at the effect, drawn towards none while the runs are few. */
export function likelyEffectOf(trial: Trial): number {
  const effect = effectOf(trial);
  if (!effect) return 0;
  return (effect.estimate * PRIOR_VARIANCE) / (PRIOR_VARIANCE + varianceOf(trial));
}

export function withEvidence(lesson: StoredLesson): Lesson {
  return { ...lesson, effect: effectOf(lesson.trial), standing: standingOf(lesson.trial) };
}

/** The most that it can be, at any rate of success. An estimate of it would take a short streak for certainty. */
function varianceOf({ shown, withheld }: Trial): number {
  return (1 / shown.runs + 1 / withheld.runs) / 4;
}
