import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';
import { withEvidence } from '../../memory/lessons/evidence.ts';
import { Lesson } from '../../shapes/learning/lesson.ts';
import { defineOperation } from '../operation.ts';
import { RepoName } from '../schemas.ts';

export const learnFromReviews = defineOperation({
  name: 'learnFromReviews',
  input: closedObject({ repo: RepoName, limit: z.int().min(1).describe('How many of the newest comments to look at') }),
  output: z.object({
    comments: z.object({
      seen: z.int(),
      fresh: z.int().describe('Those that had not been read before'),
      byWriters: z.int().describe('Of the fresh ones, those by people with write access'),
    }),
    proposed: z.array(Lesson).describe('All that wait for a person, with the new ones'),
    usage: z.object({ tokens: z.int(), costUsd: z.number().nullable() }),
    warnings: z.array(z.string()),
  }),
  async run({ repo, limit }, { store, signal, onProgress, ...scope }) {
    const project = await scope.project(repo);
    const reviews = await import('../../features/corrections/past-reviews.ts');
    const result = await reviews.learnFromReviews(project, { limit, signal, onProgress });
    const everything = { repositoryIds: [project.repository.id], limit: Number.MAX_SAFE_INTEGER - 1 };
    const { items } = await store.lessons.list({ ...everything, status: 'proposed' });
    return { ...result, proposed: items.map(withEvidence).sort((a, b) => b.citations.length - a.citations.length) };
  },
});
