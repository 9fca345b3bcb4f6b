import { z } from 'zod';
import { nearest } from '../../config/validation.ts';
import type { Job } from '../jobs/job.ts';

/** In the order of a night. */
const JOB_NAMES = [
  'index',
  'documents',
  'outcomes',
  'corrections',
  'lessons',
  'triage',
  'tasks',
  'datasets',
  'train',
  'prune',
  'backup',
] as const;
export type JobName = (typeof JOB_NAMES)[number];

export const JobName = z.enum(JOB_NAMES, {
  error: ({ input }) =>
    `there is no job "${input}". Did you mean "${nearest(String(input), JOB_NAMES)}"? The jobs are ${JOB_NAMES.join(', ')}.`,
});

export type Jobs = Record<string, Job | undefined>;

/** Each is loaded when its turn comes, so that a server does not hold their libraries from its start. */
export const JOBS: Record<JobName, Job> = {
  index: async (night) => (await import('../jobs/memory.ts')).syncIndex(night),
  documents: async (night) => (await import('../jobs/memory.ts')).embedDocuments(night),
  outcomes: async (night) => (await import('../jobs/outcomes.ts')).measureOutcomes(night),
  corrections: async (night) => (await import('../jobs/corrections.ts')).learnCorrections(night),
  lessons: async (night) => (await import('../jobs/lessons.ts')).curateLessons(night),
  triage: async (night) => (await import('../jobs/triage.ts')).triageWeekly(night),
  tasks: async (night) => (await import('../jobs/tasks.ts')).makeTasks(night),
  datasets: async (night) => (await import('../jobs/datasets.ts')).exportDatasets(night),
  train: async (night) => (await import('../jobs/training.ts')).trainAdapter(night),
  prune: async (night) => (await import('../jobs/prune/prune.ts')).prune(night),
  backup: async (night) => (await import('../jobs/backup.ts')).backUpDatabase(night),
};
