import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { DATASET_FORMATS, type DatasetFormat } from '../../config/sections/datasets.ts';
import { closedObject, oneOf, validate } from '../../config/validation.ts';
import { boundsOf, isSameModel, PERIOD } from '../filters.ts';
import { drawFrom } from '../maths/draw.ts';
import type { Example } from './examples/example.ts';
import { standingReward } from './examples/rank.ts';
import { FORMATS } from './formats/formats.ts';

const number = (schema: z.ZodNumber) =>
  z.preprocess((value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value), schema);

export const Format = oneOf(DATASET_FORMATS);

export const FILTERS = {
  view: oneOf(['patch', 'step']).optional().describe('Whole patches, or recorded tool calls'),
  role: oneOf(['coder', 'reviewer', 'memory']).optional().describe('Whose work; by default the Coder'),
  source: oneOf(['run', 'commit']).optional().describe("Only Burnish's runs, or only scored commits"),
  split: oneOf(['train', 'test']).optional(),
  testShare: number(z.number().min(0).max(1)).optional().describe('The share of requests in the test split'),
  maxTokens: number(z.number().int().positive()).optional().describe('Longer rows are trimmed or dropped'),
  ...PERIOD,
  model: z.string().trim().min(1).optional(),
  minReward: number(z.number()).optional(),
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
  return selection;
}

/** A commit has no rival, no transcript and no acceptance test, so it fits only rewards and single patches. */
export function takesCommits({ format, role, view, source }: Selection): boolean {
  const { holds } = FORMATS[format];
  return source !== 'run' && role === 'coder' && view === 'patch' && holds !== 'pairs' && holds !== 'tasks';
}

function refuse(message: string): never {
  throw new Problem('invalid', message);
}

/** By the request's words alone, so that a request made twice, or exported again next year, stays on its side. */
export function splitOf(request: string, testShare: number): 'train' | 'test' {
  const words = request.normalize('NFKC').toLowerCase().trim().replace(/\s+/g, ' ');
  return drawFrom(words) < testShare ? 'test' : 'train';
}

export function isSelected({ run, models, attempt }: Example, { model, minReward }: Selection): boolean {
  if (minReward !== undefined && !(attempt && standingReward(run, attempt) >= minReward)) return false;
  return model === undefined || models.some((name) => isSameModel(name, model));
}
