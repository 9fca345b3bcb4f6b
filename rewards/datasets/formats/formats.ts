import type { DatasetFormat } from '../../../config/sections/datasets.ts';
import type { Example } from '../examples/example.ts';
import { toOpenAiMessages, toTemplateMessages, toTools } from './chat.ts';
import { Float, type Row } from './encode.ts';
import { toRewardRow } from './rewards.ts';

type View = 'patch' | 'step';

interface Context {
  repo: string;
  view: View;
}

interface Format {
  holds: 'rewards' | 'pairs' | 'labelled' | 'good' | 'tasks';
  /** The default comes first. */
  views: [View, ...View[]];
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
    rowOf: (example, context) => ({
      messages: toTemplateMessages([...example.prompt, ...example.answers]),
      ...about(example, context),
    }),
  },
  grpo: {
    holds: 'tasks',
    views: ['patch'],
    leastRows: BATCH,
    rowOf: ({ prompt, run }, { repo }) => ({ prompt: toTemplateMessages(prompt), task: run.id, repo, base: run.base }),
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
      const messages = toOpenAiMessages(turns);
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
