import { z } from 'zod';
import { Maker } from './maker.ts';

const share = z.number().nullable().default(null);

export const Landing = z.object({
  at: z.string(),
  how: z.enum(['merge', 'fast-forward', 'rebase', 'squash']).describe('A cherry-pick is a rebase'),
  commit: z.string().describe("The target's commit that brought the change"),
});
export type Landing = z.infer<typeof Landing>;

export const Conduct = z.object({
  thrashing: z.number().int().describe("The Coder's calls that repeated an earlier one, to the same result"),
  refusedCommands: z.number().int(),
  tokens: z.number().int(),
});
export type Conduct = z.infer<typeof Conduct>;

export const Outcome = z.object({
  landed: z.boolean().default(false),
  landing: Landing.nullable().default(null),
  keepRate: share.describe('The share of the added lines that are still on the target'),
  keepRateAt: z
    .object({ day1: share, day7: share, day30: share })
    .default({ day1: null, day7: null, day30: null })
    .describe('The keep rate so many days after the landing; null until then'),
  reverted: z.boolean().default(false),
  revertedBy: z.string().nullable().default(null),
  verdict: z.boolean().nullable().default(null),
  verdictReason: z.string().nullable().default(null),
  verdictBy: Maker.default(null),
  satisfaction: share,
  satisfactionQuote: z.string().nullable().default(null).describe("The user's words that the satisfaction rests on"),
  conduct: Conduct.nullable().default(null),
  settledReward: z.number().nullable().default(null),
  settledBefore: share.describe('The lowest settled reward of the deliveries that a follow-up has since replaced'),
  keptCommit: z
    .string()
    .nullable()
    .default(null)
    .describe("A commit on the run's base with the change as people kept it; null unless they altered it"),
});
export type Outcome = z.infer<typeof Outcome>;

/** People reverted the change, or rejected it. */
export function wasDisowned({ reverted, verdict }: Pick<Outcome, 'reverted' | 'verdict'>): boolean {
  return reverted || verdict === false;
}

/** Below this, people have rewritten more of a change than they kept. */
const LEAST_KEEP_RATE = 0.5;

export function wasRewritten({ landed, keepRate }: Pick<Outcome, 'landed' | 'keepRate'>): boolean {
  return landed && (keepRate ?? 1) < LEAST_KEEP_RATE;
}

/** The job's own notes, which are stored with an outcome and never shown. */
export interface OutcomeNotes {
  trail?: unknown;
  /** The round up to which the conduct is counted, and messages have been looked at. */
  roundSeen?: number;
  /** The judge has had its say, even if that was no score. */
  isJudged?: boolean;
}
