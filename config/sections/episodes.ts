import { z } from 'zod';
import { closedObject } from '../validation.ts';

const EpisodeSettings = closedObject({
  mostOpen: z.number().int().positive().default(256).describe("The most of the repository's that are open at once"),
  idleMinutes: z.number().positive().max(1440).default(30).describe('How long one may go without a step'),
});

export const EPISODE_SETTINGS = {
  episodes: EpisodeSettings.prefault({}).describe(
    "A trainer's episodes. Their steps and time are bound by `limits`, as a run's are",
  ),
};
