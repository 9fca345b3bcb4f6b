import type { Job } from './job.ts';

export const trainAdapter: Job = async () => ({ summary: '', skipped: true });
