import { z } from 'zod';
import { targetOf } from '../../graph/workspace.ts';
import { defineOperation } from '../operation.ts';
import { memoryOf } from './memory.ts';

export const embedNotes = defineOperation({
  name: 'embedNotes',
  input: z.strictObject({}, 'It takes none. To embed more files, name them under "documents" in burnish.json.'),
  output: z.object({
    entries: z.number().int().describe('How many the notes hold'),
    embedded: z.number().int().describe('How many of those were new'),
    forgotten: z.number().int().describe('How many are no longer in the notes'),
  }),
  async run(_, scope) {
    const project = await scope.project();
    return (await memoryOf(project, scope)).documents.sync(await targetOf(project));
  },
});
