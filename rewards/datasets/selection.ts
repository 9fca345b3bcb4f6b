import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { DATASET_FORMATS, DATASET_VIEWS, type DatasetFormat } from '../../config/sections/datasets.ts';
import { closedObject, oneOf, validate } from '../../config/validation.ts';
import { boundsOf, isSameModel, PERIOD } from '../filters.ts';
import { drawFrom } from '../maths/draw.ts';
import type { Example } from './examples/example.ts';
import { standingReward } from './examples/rank.ts';
import { FORMATS } from './formats/formats.ts';

const number = (schema: z.ZodNumber) =>
  z.preprocess((value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value), schema);

const flag = z.preprocess((value) => z.stringbool().safeParse(value).data ?? value, z.boolean()).optional();
const globs = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.string().trim().min(1)).min(1),
);

export const Format = oneOf(DATASET_FORMATS);

export const FILTERS = {
  view: oneOf(DATASET_VIEWS)
    .optional()
    .describe("Whole patches, recorded tool calls, or for `grpo` only the tasks' words"),
  role: oneOf(['coder', 'reviewer', 'memory']).optional().describe('Whose work; by default the Coder'),
  source: oneOf(['run', 'commit', 'task']).optional().describe("Only Burnish's runs, scored commits, or eval tasks"),
  suite: z.string().trim().min(1).optional().describe("For `grpo`: only this suite's tasks, which may be `starter`"),
  split: oneOf(['train', 'test']).optional(),
  testShare: number(z.number().min(0).max(1)).optional().describe('The share of requests in the test split'),
  maxTokens: number(z.number().int().positive()).optional().describe('Longer rows are trimmed or dropped'),
  ...PERIOD,
  model: z.string().trim().min(1).optional(),
  minReward: number(z.number()).optional(),
  proven: flag.describe('Only work that its own tests, or hidden ones, prove'),
  paths: globs.optional().describe('Only changes to a file that these globs match; `!GLOB` rules files out'),
  includeBots: flag.describe("Keep bots' commits"),
  includeChores: flag.describe('Keep commits that are chores, or change no code'),
  allowLeaks: flag.describe("Keep the rows that may show a held-out task's answer; by default `datasets.allowLeaks`"),
};

const Request = closedObject({ format: Format, csv: z.boolean().optional(), ...FILTERS });
export type ExportRequest = z.output<typeof Request>;

/** What to export, with its defaults filled in. */
export type Selection = ExportRequest & Required<Pick<ExportRequest, 'view' | 'role'>>;

export function toSelection(written: ExportRequest): Selection {
  const request = validate(Request, written, 'The export');
  const { format, role = 'coder' } = request;
  const viewsOf = (name: DatasetFormat) => (role === 'coder' ? FORMATS[name].views : (['step'] as const));
  const view = request.view ?? viewsOf(format)[0];

  if (role !== 'coder' && !FORMATS[format].takesAdvice) {
    const others = DATASET_FORMATS.filter((name) => FORMATS[name].takesAdvice);
    refuse(
      `The ${role} role has single labelled calls, which ${format} cannot hold. Use one of: ${others.join(', ')}.`,
    );
  }
  if (!viewsOf(format).some((other) => other === view)) {
    if (role !== 'coder') refuse(`The ${role} role writes no patches. Leave the view out.`);
    const others = DATASET_FORMATS.filter((name) => FORMATS[name].views.includes(view));
    refuse(`${format} has no ${view} view. Leave the view out, or use one of: ${others.join(', ')}.`);
  }
  if (request.csv && format !== 'rewards') refuse(`Only rewards can be CSV. Write ${format} to a .jsonl file.`);
  const selection = { ...request, role, view, ...boundsOf(request) };
  if (request.source === 'commit' && !takesCommits(selection)) {
    refuse("Scored commits fit only the Coder's rewards and kto, and the patch view of sft and openai-sft.");
  }
  if ((request.source === 'task' || request.suite) && !takesTasks(selection)) {
    refuse('Eval tasks fit only grpo. `burnish collect` makes runs of them, which fit the other formats.');
  }
  if (view === 'episode' && !takesTasks(selection)) refuse('Only eval tasks have episodes. Leave the source out.');
  return selection;
}

/** A commit has no rival, no transcript and no acceptance test, so it fits only rewards and single patches. */
export function takesCommits({ format, role, view, source }: Selection): boolean {
  const { holds } = FORMATS[format];
  return (
    (source ?? 'commit') === 'commit' && role === 'coder' && view === 'patch' && holds !== 'pairs' && holds !== 'tasks'
  );
}

export function takesTasks({ format, source }: Selection): boolean {
  return (source ?? 'task') === 'task' && FORMATS[format].holds === 'tasks';
}

export function takesRuns({ source, suite, view }: Selection): boolean {
  return (source ?? 'run') === 'run' && !suite && view !== 'episode';
}

/** Rows of the test split are not trained on, and rewards hold no code. */
export function guardsAnswers({ format, split, allowLeaks }: Selection): boolean {
  return !allowLeaks && split !== 'test' && format !== 'rewards';
}

function refuse(message: string): never {
  throw new Problem('invalid', message);
}

/** By the request's words alone, so that a request made twice, or exported again next year, stays on its side. */
export function splitOf(request: string, testShare: number): 'train' | 'test' {
  const words = request.normalize('NFKC').toLowerCase().trim().replace(/\s+/g, ' ');
  return drawFrom(words) < testShare ? 'test' : 'train';
}

export function isSelected({ run, models, attempt }: Example, { model, minReward, proven }: Selection): boolean {
  if (proven && !run.task && !(attempt?.solved ?? attempt?.proven)) return false;
  if (minReward !== undefined && !(attempt && standingReward(run, attempt) >= minReward)) return false;
  return model === undefined || models.some((name) => isSameModel(name, model));
}
