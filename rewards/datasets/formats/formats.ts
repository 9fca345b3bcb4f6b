import path from 'node:path';
import type { DatasetFormat, DatasetView } from '../../../config/sections/datasets.ts';
import type { ToolDefinition } from '../../../shapes/message.ts';
import type { Example } from '../examples/example.ts';
import type { Turn } from '../examples/turns.ts';
import { Float, type Row } from './encode.ts';
import { toRewardRow } from './rewards.ts';

interface Context {
  repo: string;
  view: DatasetView;
}

interface Format {
  holds: 'rewards' | 'pairs' | 'labelled' | 'good' | 'tasks';
  /** The default comes first. */
  views: [DatasetView, ...DatasetView[]];
  /** It can hold the Reviewer's and the Memory agent's calls. */
  takesAdvice?: true;
  /** With fewer, its trainer refuses the file or cannot fill a batch. */
  leastRows: number;
  rowOf(example: Example, context: Context): Row;
}

const OPENAI_LEAST_ROWS = 10;
/** One batch, at the trainers' default size. */
const BATCH = 8;

export const FORMATS: Record<DatasetFormat, Format> = {
  rewards: {
    holds: 'rewards',
    views: ['patch'],
    leastRows: 1,
    rowOf: ({ run, attempt, isOverruled = false }, { repo }) =>
      attempt ? toRewardRow({ repo, run, attempt, isOverruled }) : {},
  },
  dpo: {
    holds: 'pairs',
    views: ['patch', 'step'],
    leastRows: BATCH,
    rowOf: (example, context) => ({
      prompt: toTemplateMessages(example.prompt),
      chosen: toTemplateMessages(example.answers.slice(0, 1)),
      rejected: toTemplateMessages(example.answers.slice(1)),
      ...about(example, context),
    }),
  },
  kto: {
    holds: 'labelled',
    views: ['patch'],
    takesAdvice: true,
    leastRows: BATCH,
    rowOf: (example, context) => ({
      prompt: toTemplateMessages(example.prompt),
      completion: toTemplateMessages(example.answers),
      label: example.label === true,
      ...about(example, context),
    }),
  },
  sft: {
    holds: 'good',
    views: ['step', 'patch'],
    takesAdvice: true,
    leastRows: BATCH,
    rowOf: (example, context) => {
      const turns = [...example.prompt, ...example.answers];
      const messages = toTemplateMessages(turns);
      // TRL reads no weight. Its one mask is a `prompt`, which it then prefers to `messages`.
      const start = startOfGoodWork(turns);
      const masked = context.view === 'step' && { prompt: messages.slice(0, start), completion: messages.slice(start) };
      return { messages: weighted(turns, messages), ...masked, ...about(example, context) };
    },
  },
  grpo: {
    holds: 'tasks',
    views: ['patch', 'episode'],
    leastRows: BATCH,
    // The rows go to a trainer's machine, and a server knows a repository by its folder's name too.
    rowOf: ({ prompt, run }, { repo }) => ({
      prompt: toTemplateMessages(prompt),
      task: run.id,
      repo: path.basename(repo),
      base: run.base,
    }),
  },
  // Whole conversations, which OpenRLHF reads with no key flags. It ignores tools, so it has no step view.
  openrlhf: {
    holds: 'pairs',
    views: ['patch'],
    leastRows: BATCH,
    rowOf: (example, context) => ({
      chosen: toTemplateMessages([...example.prompt, ...example.answers.slice(0, 1)]),
      rejected: toTemplateMessages([...example.prompt, ...example.answers.slice(1)]),
      margin: new Float(example.margin ?? 0),
      ...about(example, context),
    }),
  },
  // OpenAI's lines get no column of ours.
  'openai-sft': {
    holds: 'good',
    views: ['step', 'patch'],
    takesAdvice: true,
    leastRows: OPENAI_LEAST_ROWS,
    rowOf: ({ prompt, answers, tools }, { view }) => {
      const turns = [...prompt, ...answers];
      const isParallel = turns.some((turn) => turn.role === 'assistant' && turn.calls.length > 1);
      const messages = weighted(turns, toOpenAiMessages(turns));
      return { messages, ...(view === 'step' && { tools: toTools(tools), parallel_tool_calls: isParallel }) };
    },
  },
  'openai-dpo': {
    holds: 'pairs',
    views: ['patch'],
    leastRows: OPENAI_LEAST_ROWS,
    rowOf: ({ prompt, answers }) => ({
      input: { messages: toTemplateMessages(prompt), tools: [] },
      preferred_output: toTemplateMessages(answers.slice(0, 1)),
      non_preferred_output: toTemplateMessages(answers.slice(1)),
    }),
  },
};

function about({ run, source, tools }: Example, { repo, view }: Context): Row {
  return {
    ...(view === 'step' && { tools: toTools(tools) }),
    source,
    reconstructed: view === 'patch',
    task: run.id,
    repo,
  };
}

function toTools(tools: ToolDefinition[]): object[] {
  return tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
}

/** For Hugging Face's chat templates, which take arguments as objects and know a result by its tool's name. */
function toTemplateMessages(turns: Turn[]): object[] {
  return turns.map((turn) => {
    const { role, content } = turn;
    if (turn.role === 'tool') return { role, name: turn.name, content };
    if (turn.role !== 'assistant' || turn.calls.length === 0) return { role, content };
    const calls = turn.calls.map((call) => ({
      type: 'function',
      function: { name: call.name, arguments: call.arguments },
    }));
    return { role, content, tool_calls: calls };
  });
}

/** For OpenAI, which takes arguments as strings and knows a result by its call's id. */
function toOpenAiMessages(turns: Turn[]): object[] {
  return turns.map((turn) => {
    const { role, content } = turn;
    if (turn.role === 'tool') return { role, tool_call_id: turn.callId, content };
    if (turn.role !== 'assistant') return { role, content };
    const calls = turn.calls.map(({ id, name, arguments: values }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(values) },
    }));
    return { role, content, ...(calls.length > 0 && { tool_calls: calls }) };
  });
}

/** The first reply after the last rejection. */
function startOfGoodWork(turns: Turn[]): number {
  const lastFeedback = turns.findLastIndex((turn) => turn.role === 'user' && turn.feedback);
  return turns.findIndex(({ role }, position) => role === 'assistant' && position > lastFeedback);
}

/** The turns' messages, in which a reply that led to a rejected attempt, or whose call failed, has no weight. */
function weighted(turns: Turn[], messages: object[]): object[] {
  const start = startOfGoodWork(turns);
  const failed = new Set(turns.flatMap((turn) => (turn.role === 'tool' && turn.failed ? [turn.callId] : [])));
  return messages.map((message, position) => {
    const turn = turns[position];
    if (turn?.role !== 'assistant') return message;
    return { ...message, weight: Number(position >= start && !turn.calls.some(({ id }) => failed.has(id))) };
  });
}
