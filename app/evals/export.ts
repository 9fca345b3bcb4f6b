import { z } from 'zod';
import { closedObject, oneOf } from '../../config/validation.ts';
import { type ExportedTasks, exportTasks, TASK_FORMATS } from '../../features/evals/export/export.ts';
import { Split } from '../../shapes/evals/eval-task.ts';
import { defineOperation } from '../operation.ts';

export const exportEvalTasks = defineOperation({
  name: 'exportEvalTasks',
  input: closedObject({
    format: oneOf(TASK_FORMATS),
    out: z.string().min(1),
    suite: z.string().optional(),
    split: oneOf(Split.options).optional(),
    tasks: z.array(z.string()).optional(),
  }),
  output: z.custom<ExportedTasks>(),
  run: async (request, { project, signal, onProgress }) =>
    exportTasks(await project(), { ...request, signal, onProgress }),
});
