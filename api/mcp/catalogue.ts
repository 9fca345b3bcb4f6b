import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { McpTool } from './tool.ts';
import { testRunner, vectorSearch } from './tools/code.ts';
import { docEmbedder, feedbackStore, recallLessons } from './tools/memory.ts';
import { reviewChange } from './tools/review.ts';
import { getRun, submitRequest } from './tools/runs.ts';

export const TOOLS = [
  vectorSearch,
  testRunner,
  feedbackStore,
  docEmbedder,
  reviewChange,
  recallLessons,
  submitRequest,
  getRun,
];

/** A tool as clients list it. Where there are repositories to choose from, it takes `repo` as well. */
export function toListing({ name, title, description, annotations, input, output }: McpTool, choices: string[]): Tool {
  const repo = { type: 'string', enum: choices, description: 'The repository to work on' };
  const own = toSchema(input, 'input');
  const needsRepo = choices.length > 0 && name !== getRun.name;
  const inputSchema = needsRepo
    ? { ...own, properties: { ...own.properties, repo }, required: [...(own.required ?? []), 'repo'] }
    : own;
  return { name, title, description, annotations, inputSchema, outputSchema: toSchema(output, 'output') };
}

/** With no `$schema`, since clients disagree on the drafts that they know, and these schemas mean the same in all. */
function toSchema(shape: z.ZodObject, io: 'input' | 'output'): Tool['inputSchema'] {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, { io });
  return schema as Tool['inputSchema'];
}
