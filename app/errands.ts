// All that a worker can be asked for, beside runs. Only a worker loads this list.
import { episodeErrand } from '../features/episodes/on-fleet.ts';
import { PROPOSING } from '../features/evals/improve/ask.ts';
import { PROVING } from '../features/evals/mine/prove.ts';
import { FAULT_RUN, ORIGINAL_RUN, PROBED_RUN } from '../features/evals/synth/errands.ts';
import { PROVING_FAILING } from '../features/evals/tasks/from-run.ts';
import { GRADING } from '../features/evals/tasks/grade.ts';
import { JUDGING } from '../features/score/judging.ts';
import { SCORING } from '../features/score/reply.ts';
import type { AnyErrand } from '../jobs/fleet/worker/job.ts';

export const ERRANDS: AnyErrand[] = [
  SCORING,
  GRADING,
  JUDGING,
  PROVING,
  PROVING_FAILING,
  ORIGINAL_RUN,
  PROBED_RUN,
  FAULT_RUN,
  PROPOSING,
  episodeErrand,
];
