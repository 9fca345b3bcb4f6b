import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ProgressNotification,
  type ProgressToken,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { renderPrompt } from '../../agents/prompt.ts';
import { VERSION } from '../../config/package-file.ts';
import { Problem } from '../../config/problem.ts';
import { createScrub, type Scrub } from '../../config/secrets/scrub.ts';
import { storageFaultIn } from '../../config/storage-faults.ts';
import { validate } from '../../config/validation.ts';
import { ADMIN, hasScope, lacksScope } from '../../shapes/token.ts';
import type { Backend, Call, McpTool } from './tool.ts';
import { testRunner, vectorSearch } from './tools/code.ts';
import { brief, docEmbedder, feedbackStore, recallLessons } from './tools/memory.ts';
import { reviewChange } from './tools/review.ts';
import { getRun, submitRequest } from './tools/runs.ts';

export const TOOLS = [
  vectorSearch,
  testRunner,
  feedbackStore,
  docEmbedder,
  reviewChange,
  brief,
  recallLessons,
  submitRequest,
  getRun,
];

/** A client may give a call up when it hears nothing, so the last message is repeated while a step lasts. */
const HEARTBEAT_MS = 5000;

export interface McpServer {
  server: Server;
  /** Cancels the calls under way, and resolves when they have cleared up. */
  close(): Promise<void>;
}

/** On the SDK's lower layer, so that wrong arguments get the same remedies here as everywhere else. */
export function createMcpServer(backend: Backend): McpServer {
  const server = new Server(
    { name: 'burnish', title: 'Burnish', version: VERSION },
    { capabilities: { tools: {} }, instructions: renderPrompt('mcp-server') },
  );
  const { caller = ADMIN } = backend.context;
  const underWay = new Set<Promise<unknown>>();

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: TOOLS.filter(({ scope }) => hasScope(caller, scope)).map((tool) => toListing(tool, backend.choices)),
  }));

  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool) {
      const names = TOOLS.map(({ name }) => name).join(', ');
      throw new McpError(ErrorCode.InvalidParams, `There is no tool "${params.name}". The tools are: ${names}.`);
    }
    const { report, stop } = startProgress(params._meta?.progressToken, extra.sendNotification);
    const result = answer(tool, params.arguments ?? {}, { backend, signal: extra.signal, report }).finally(() => {
      stop();
      underWay.delete(result);
    });
    underWay.add(result);
    return result;
  });

  return {
    server,
    async close() {
      await server.close();
      await Promise.all(underWay);
    },
  };
}

async function answer(
  tool: McpTool,
  given: Record<string, unknown>,
  { backend, signal, report }: { backend: Backend; signal: AbortSignal; report(message: string): void },
): Promise<CallToolResult> {
  // Models write null for an optional argument that they do not use.
  const { repo, ...args } = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  let scrub = createScrub({});
  const { context, submit } = backend;
  const call: Call = {
    ...context,
    repo: context.repo ?? repo?.toString(),
    signal,
    submit,
    onProgress: report,
    onIndexing: (done, total) => report(`Indexed ${done} of ${total} files`),
    onSecrets(ofProject) {
      scrub = ofProject;
    },
  };

  try {
    if (call.caller && !hasScope(call.caller, tool.scope)) throw lacksScope(call.caller, tool.scope, tool.name);
    const valid = validate(tool.input, args, `Wrong arguments for ${tool.name}`);
    const { text, data } = await tool.run(valid, call);
    const structuredContent = scrubbed(tool.output.parse(data), scrub);
    return { content: [{ type: 'text', text: scrub(text).toWellFormed() }], structuredContent };
  } catch (thrown) {
    const error = storageFaultIn(thrown) ?? thrown;
    if (!(error instanceof Problem || call.signal.aborted)) console.error(error);
    const text = error instanceof Problem ? error.message : 'Burnish hit an unexpected error. Its log has the details.';
    return { isError: true, content: [{ type: 'text', text: scrub(text) }] };
  }
}

function scrubbed(data: object, scrub: Scrub): Record<string, unknown> {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? scrub(value).toWellFormed() : value,
  );
}

/** A tool as clients list it. Where there are repositories to choose from, it takes `repo` as well. */
function toListing({ name, title, description, annotations, input, output }: McpTool, choices: string[]): Tool {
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

function startProgress(
  progressToken: ProgressToken | undefined,
  send: (notification: ProgressNotification) => Promise<void>,
): { report(message: string): void; stop(): void } {
  if (progressToken === undefined) return { report() {}, stop() {} };
  let progress = 0;
  let last = 'Working';
  const report = (message: string) => {
    last = message;
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone needs no news.
    send({ method: 'notifications/progress', params }).catch(() => {});
  };
  const heartbeat = setInterval(() => report(last), HEARTBEAT_MS);
  return { report, stop: () => clearInterval(heartbeat) };
}
