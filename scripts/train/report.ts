import path from 'node:path';
import { z } from 'zod';
import type { TrainingSettings } from '../../config/sections/training.ts';
import { shellWord } from '../../workspace/shell/word.ts';

const Estimate = z.object({ value: z.number(), interval: z.tuple([z.number(), z.number()]).optional() });
type Estimate = z.infer<typeof Estimate>;

const FIGURE_LABELS = {
  likelihoodAccuracy: 'chosen is likelier',
  perTokenAccuracy: 'chosen is likelier per token',
  rewardAccuracy: 'implicit reward is right',
  shorterWins: 'baseline: shorter wins',
  commonerLabel: 'baseline: the commoner label',
  chosenLoss: 'loss on chosen',
  rejectedLoss: 'loss on rejected',
  desirableLoss: 'loss on desirable',
  undesirableLoss: 'loss on undesirable',
  loss: 'loss on replies',
} as const;
type FigureName = keyof typeof FIGURE_LABELS;

const Measured = z.object({
  device: z.string(),
  /** The model's own chat template has no tools, so it learned with the one in the adapter's folder. */
  newTemplate: z.boolean().default(false),
  rows: z.object({ train: z.number(), heldOut: z.number() }),
  dropped: z.record(z.string(), z.number()),
  trainedTokens: z.number(),
  steps: z.number(),
  trainingLoss: z.number(),
  figures: z.record(z.string(), z.object({ before: Estimate.nullable(), after: Estimate })),
});

/** What the Python program prints. */
export const Answer = z.union([
  z.object({ report: Measured }),
  z.object({ problem: z.string(), tooLittleData: z.boolean().default(false) }),
]);

/** How to train: the settings, with a model named. */
export type Recipe = Omit<TrainingSettings, 'nightly'> & { model: string };

export type Report = z.infer<typeof Measured> & { adapter: string; recipe: Recipe; serving: Serving };

interface Serving {
  command: string;
  settings: object;
}

const SERVED_NAME = 'burnish-adapter';
/** vLLM takes only these as its limit. */
const SERVABLE_RANKS = [8, 16, 32, 64, 128, 256, 320, 512];

export const templateIn = (adapter: string): string => path.join(adapter, 'chat_template.jinja');

export function servingOf({ model, rank }: Recipe, adapter: string, newTemplate = false): Serving {
  const rankLimit = SERVABLE_RANKS.find((limit) => limit >= rank) ?? rank;
  const lora = `--enable-lora --max-lora-rank ${rankLimit} --lora-modules ${shellWord(`${SERVED_NAME}=${adapter}`)}`;
  const parser = newTemplate ? `hermes --chat-template ${shellWord(templateIn(adapter))}` : 'PARSER';
  return {
    command: `vllm serve ${shellWord(model)} ${lora} --enable-auto-tool-choice --tool-call-parser ${parser}`,
    settings: { models: { coder: { name: `openai:${SERVED_NAME}`, baseUrl: 'http://127.0.0.1:8000/v1' } } },
  };
}

/** A row for each figure: its label, before, and after. */
export function figureRows({ figures }: Report): [string, string, string][] {
  return Object.entries(figures).map(([name, { before, after }]) => [
    FIGURE_LABELS[name as FigureName] ?? name,
    before ? formatEstimate(before) : '-',
    formatEstimate(after),
  ]);
}

function formatEstimate({ value, interval }: Estimate): string {
  const percent = (share: number) => Math.round(100 * share);
  return interval ? `${percent(value)}% (${interval.map(percent).join(' to ')})` : value.toFixed(3);
}

export function dropsOf({ dropped }: Report): string[] {
  return Object.entries(dropped).map(([reason, count]) => `Rows dropped ${reason}: ${count}.`);
}
