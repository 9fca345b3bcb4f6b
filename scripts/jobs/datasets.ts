import type { Job } from './job.ts';

export const exportDatasets: Job = async () => ({ summary: '', skipped: true });
