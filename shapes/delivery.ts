import { z } from 'zod';
import type { Said } from './learning/signal.ts';

/** Where the results of a run go, beside its local branch. */
export interface Destinations {
  to?: 'remote' | 'github';
  /** The base that the request named, which may be the branch to merge into. */
  base?: string;
  /** The issue that the request came from. */
  issue?: number;
  callbackUrl?: string;
}

/** A run at one of its stops. It may have gone on by the time that this is sent. */
export interface Ending {
  status: string;
  cause?: string | null;
  reason: string | null;
  branch: string | null;
  commit: string | null;
}

export type Outgoing =
  | { kind: 'push' }
  | { kind: 'pull_request' }
  | { kind: 'comment'; ending: Ending }
  | { kind: 'callback'; ending: Ending; url: string };

/** What someone did on GitHub. Whether `actor` may is asked when it is carried out. Words on a closed pull request only teach. */
export type Incoming = { actor: string } & (
  | { kind: 'issue'; number: number; text: string }
  | { kind: 'message'; text: string; said?: Said; isClosed?: boolean }
  | { kind: 'review'; number: number; reviewId: number; isClosed?: boolean }
  | { kind: 'verdict'; number: number; merged: boolean; byBot: boolean }
  | { kind: 'check'; commit: string }
);

export type Payload = Outgoing | Incoming;

export const OUTGOING = ['push', 'pull_request', 'comment', 'callback'] as const;
const INCOMING = ['issue', 'message', 'review', 'verdict', 'check'] as const;

export const Delivery = z
  .object({
    id: z.string(),
    runId: z.string().nullable().describe('Null for an issue that has started no run'),
    kind: z.enum([...OUTGOING, ...INCOMING]).describe('The first four go out; the others came by webhook'),
    status: z.enum(['pending', 'done', 'skipped', 'failed']),
    detail: z.string().nullable().describe('What was done, or why it was not'),
    tries: z.number().int(),
    nextTryAt: z.string().nullable().describe('Null unless it is pending'),
    createdAt: z.string(),
  })
  .meta({ id: 'Delivery' });
export type Delivery = z.infer<typeof Delivery>;

export const PullRequest = z
  .object({
    number: z.number().int(),
    url: z.string(),
    branch: z.string().describe('Its head on the remote'),
    commit: z.string().describe('The last that was pushed to it'),
    state: z.enum(['open', 'closed', 'merged']).describe('As last heard'),
  })
  .meta({ id: 'PullRequest' });
export type PullRequest = z.infer<typeof PullRequest>;
