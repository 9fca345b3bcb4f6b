import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';
import { Score } from '../../rewards/score.ts';
import { FeatureRequest } from '../requests/shapes.ts';

const MOST_CALLS = 64;

export const EpisodeRequest = closedObject({
  task: z.string().trim().min(1, "is blank. Give a task's id.").describe('The id of a task in any suite'),
  repo: FeatureRequest.shape.repo,
  model: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe("The model in training, whose profile and window apply as in a run. By default the Coder's"),
}).meta({ id: 'EpisodeRequest' });

/** In the shape of OpenAI's chat API, which chat templates take. */
export const Opening = z.object({
  messages: z.array(z.object({ role: z.enum(['system', 'user']), content: z.string() })),
  tools: z.array(
    z.object({
      type: z.literal('function'),
      function: z.object({ name: z.string(), description: z.string(), parameters: z.record(z.string(), z.unknown()) }),
    }),
  ),
});
export type Opening = z.infer<typeof Opening>;

export const Calls = z
  .array(
    z.object({
      name: z.string(),
      arguments: z.unknown().optional().describe('An object, or the text that the model wrote'),
    }),
  )
  .min(1, 'is empty. Send the tool calls of one reply.')
  .max(MOST_CALLS, `holds more than ${MOST_CALLS} calls. Send the rest in the next step.`)
  .describe('The tool calls of one reply');
export type Calls = z.infer<typeof Calls>;

export const StepResult = z
  .object({
    results: z.array(z.object({ content: z.string() })).describe('One for each call, in order'),
    done: z.boolean(),
    reward: z.number().nullable().describe('Null until the episode is done'),
    score: Score.nullable().describe('What the reward rests on'),
  })
  .meta({ id: 'StepResult' });
export type StepResult = z.infer<typeof StepResult>;
