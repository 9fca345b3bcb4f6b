import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { z } from 'zod';
import type { Context } from '../../app/context.ts';
import type { FeatureRequest } from '../../features/requests/shapes.ts';
import type { Run } from '../../shapes/run.ts';
import type { TokenScope } from '../../shapes/token.ts';

/** What stands behind the tools: a server's repositories and queue, or the one checkout of `burnish mcp`. */
export interface Backend {
  context: Context;
  /** The repositories among which a call has to choose. Empty when there is no choice. */
  choices: string[];
  /** Queues a request, and sees to it that it is carried out. */
  submit(request: FeatureRequest, context: Context): Promise<Run>;
}

/** The context of one call of a tool. */
export interface Call extends Context, Pick<Backend, 'submit'> {
  /** Tells the client what is being done, if it has asked to be told. */
  onProgress(line: string): void;
}

export interface McpTool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  /** The least that a token needs. */
  scope: TokenScope;
  annotations: ToolAnnotations;
  input: Input;
  output: Output;
  /** Some clients show a model only the text and some only the data, so each has to stand alone. */
  run(args: z.output<Input>, call: Call): Promise<{ text: string; data: z.input<Output> }>;
}

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const RECORDS: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

export function defineMcpTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: McpTool<Input, Output>,
): McpTool {
  return tool;
}
