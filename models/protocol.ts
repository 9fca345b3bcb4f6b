import { z } from 'zod';
import type { ModelEndpoint } from '../config/models.ts';
import type { ModelRequest, TokenUsage } from './model.ts';
import type { Quirks } from './quirks.ts';
import type { Transport } from './transport.ts';

/** A count of tokens or a cost, as a server reports it. One that makes no sense counts as not given. */
export const Amount = z.number().nonnegative().optional().catch(undefined);

/** A call as the server gave it, any part of which may be missing. */
export interface RawCall {
  id?: string | null;
  name?: string | null;
  arguments: string;
}

export interface RawReply {
  text: string;
  calls: RawCall[];
  cutOff: boolean;
  usage: Partial<TokenUsage>;
  /** What the server says that it has charged. */
  costUsd?: number;
  echo?: unknown;
}

/** One model's server, and what has been learned of it. */
export interface Target {
  endpoint: ModelEndpoint;
  quirks: Quirks;
}

/** A reply as its library gives it: as events, or whole. */
export type Answer = AsyncIterable<unknown> | object;

export interface Listener {
  onText(text: string): void;
  /** Nothing more is to come, whether or not the server ends its stream. */
  onLast(): void;
  /** The answer is one body, so nothing of it can be missing. */
  isWhole?: boolean;
}

/** One API, on its library. The libraries complete a cut-off call into one that looks valid, so we read the events. */
export interface Protocol {
  send(request: ModelRequest, target: Target, transport: Transport): Promise<Answer>;
  /** Throws unless the events hold a reply that the server has finished. A whole reply is one event. */
  read(events: AsyncIterable<unknown>, listener: Listener): Promise<RawReply>;
}

/** The longest reply to ask for, if there is to be a limit. */
export function outputLimit(wanted: number | undefined, quirks: Quirks): number | undefined {
  return wanted && Math.min(wanted, quirks.outputLimit ?? Infinity);
}

/** Reasoning rules out a temperature and a top-p, so a profile that sets one of those has to ask for it. */
export function reasonsUnasked({ sampling = {} }: ModelRequest, quirks: Quirks): boolean {
  const isRefused = quirks.noReasoning || quirks.unthinkingTurn;
  return !isRefused && sampling.temperature === undefined && sampling.topP === undefined;
}
