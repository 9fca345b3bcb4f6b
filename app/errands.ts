// All that a worker can be asked for, beside runs. Only a worker loads this list.
import { PROVING } from '../features/evals/mine/prove.ts';
import { PROVING_FAILING } from '../features/evals/tasks/from-run.ts';
import { GRADING } from '../features/evals/tasks/grade.ts';
import { JUDGING } from '../features/score/judging.ts';
import { SCORING } from '../features/score/reply.ts';
import type { AnyErrand } from '../jobs/fleet/worker/job.ts';

export const ERRANDS: AnyErrand[] = [SCORING, GRADING, JUDGING, PROVING, PROVING_FAILING];
