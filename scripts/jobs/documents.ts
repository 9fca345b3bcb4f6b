import type { Job } from './job.ts';

export const embedDocuments: Job = async () => ({ summary: '', skipped: true });
