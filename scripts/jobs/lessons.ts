import type { Job } from './job.ts';

export const curateLessons: Job = async () => ({ summary: '', skipped: true });
