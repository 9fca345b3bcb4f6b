import type { Job } from './job.ts';

export const measureOutcomes: Job = async () => ({ summary: '', skipped: true });
