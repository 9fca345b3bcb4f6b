import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { closedObject } from '../../config/validation.ts';
import { Calls, EpisodeRequest, Opening, StepResult } from '../../features/episodes/shapes.ts';
import { requireTask } from '../../features/evals/tasks/find.ts';
import type { Scope } from '../context.ts';
import { defineOperation } from '../operation.ts';

const id = z.string().describe("The episode's id");

export const openEpisode = defineOperation({
  name: 'openEpisode',
  input: EpisodeRequest,
  output: z.object({ id, ...Opening.shape }).meta({ id: 'Episode' }),
  run: async (request, scope) => episodesOf(scope).open(await requireTask(scope, request), request.model),
});

export const stepEpisode = defineOperation({
  name: 'stepEpisode',
  input: closedObject({ id, calls: Calls }),
  output: StepResult,
  run: async ({ id, calls }, scope) => episodesOf(scope).step(id, calls),
});

export const endEpisode = defineOperation({
  name: 'endEpisode',
  input: z.object({ id }),
  output: z.object({ id, reward: StepResult.shape.reward }),
  run: async ({ id }, scope) => ({ id, reward: await episodesOf(scope).end(id) }),
});

function episodesOf({ server }: Scope) {
  if (server) return server.episodes;
  throw new Problem('unavailable', 'Only a server holds episodes. Start one with `burnish serve`.');
}
