import type { RunOverview } from '../shapes/overview.ts';
import type { Run } from '../shapes/run.ts';
import type { Span } from '../shapes/span.ts';
import type { FollowOptions, Runs } from './burnish.ts';
import type { NumberedEvent } from './records.ts';

/** `Runs` with what the command line needs besides. `localRuns` and `createClient` are its two forms. */
export interface FullRuns extends Runs {
  /** As `events`, but a run that nobody else carries out is carried out meanwhile, until the signal fires. */
  watch(id: string, options: FollowOptions): AsyncIterable<NumberedEvent>;
  /** The newest. */
  list(limit: number): Promise<{ items: Run[]; nextCursor: string | null }>;
  overview(id: string): Promise<RunOverview>;
  /** The patch from the base to the newest work, byte for byte. */
  diff(id: string): Promise<Buffer>;
  trace(id: string): Promise<Span[]>;
}

export function publicPart({ submit, get, wait, events, message, cancel, verdict }: FullRuns): Runs {
  return { submit, get, wait, events, message, cancel, verdict };
}
