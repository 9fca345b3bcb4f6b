// What a worker and its coordinator say to each other. Both are the same build, so this may change freely.

import { hash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { z } from 'zod';
import { packageFile, VERSION } from '../../config/package-file.ts';
import { messageOf, Problem, type ProblemKind } from '../../config/problem.ts';
import type { RolloutRecord } from '../../graph/record.ts';
import type { JobKind } from '../../shapes/fleet.ts';
import type { Stop } from '../../shapes/run.ts';
import type { RolloutSpec } from '../../shapes/spec.ts';
import type { RivalsRecord } from '../rivals-record.ts';
import type { Needs } from './mirror/fitness.ts';
import type { ProjectOrder } from './mirror/order.ts';

const CHUNKS = packageFile('dist', 'chunks');

/** Two commits may have one version. The bundle's files are named for their content. */
export const BUILD = `${VERSION}+${hash('sha1', existsSync(CHUNKS) ? readdirSync(CHUNKS).sort().join() : '').slice(0, 7)}`;
export const BUILD_HEADER = 'Burnish-Build';

export interface Terms {
  /** Keeps fleets that share a Redis apart. */
  fleetId: string;
  lockMs: number;
  repositories: { id: number; repo: string; needs: Needs | { refusal: string } }[];
}

const Held = z.object({ id: z.string(), claim: z.int(), isCancelled: z.boolean() });

/** A worker says how it stands, and waits for news. */
export const Standing = z.object({
  id: z.string().max(100),
  name: z.string().max(200),
  concurrency: z.int(),
  repositories: z.array(z.object({ id: z.int(), refusal: z.string().nullable(), takesErrands: z.boolean() })),
  isDraining: z.boolean(),
  held: z.array(Held),
  waits: z.boolean(),
});
export type Standing = z.infer<typeof Standing>;

export interface News {
  /** Changes whenever the terms may have: at a start, and with a repository's settings. */
  termsId: string;
  cancelled: string[];
  lost: { id: string; claim: number }[];
}

export const Claiming = z.object({ workerId: z.string(), queue: z.string(), lock: z.string() });
export type Claiming = z.infer<typeof Claiming>;

/** All that a worker is told of a job. It may hold secrets, and so never passes through Redis. */
export type Order = { claim: number; projects: Record<string, ProjectOrder>; commits: string[] } & (
  | { spec: RolloutSpec; isCancelled: boolean }
  | { errand: string; input: unknown }
);

/** Which of a run's rollouts a call is for. */
const Seat = z.object({ candidate: z.int(), isRival: z.boolean() });
export type Seat = z.infer<typeof Seat>;

const Call = z.object({ method: z.string(), args: z.array(z.unknown()), seat: Seat.optional() });
export type Call = z.infer<typeof Call>;

/** A claim's calls are numbered from 0, and made in order. */
export const Batch = z.object({
  first: z.int(),
  calls: z.array(Call),
  stored: z.int().optional().describe('One past the last write that the worker knows to be stored'),
});
export type Batch = z.infer<typeof Batch>;

export type Fault = { kind: ProblemKind; message: string };
export type Answer = { output?: unknown } | { problem: Fault };

/** What the holder of a run may call. */
export interface RunCalls extends RolloutRecord, RivalsRecord {
  addObjects(objects: string): Promise<void>;
  keepCommit(ref: string, commit: string): Promise<void>;
  stop(stop: Stop): Promise<void>;
}

/** These would be doubled if they were made again. Every other call is safe to repeat. */
export const WRITES: ReadonlySet<string> = new Set<keyof RunCalls>([
  'event',
  'span',
  'append',
  'markRead',
  'saveFiles',
  'saveWork',
  'saveAnswer',
  'saveVerification',
  'editLessons',
]);

/** The queue of the workers that take just the same. So a worker has one queue, with one order of priority. */
export function queueOf(fleetId: string, repositories: Standing['repositories']): string | undefined {
  const taken = repositories.flatMap(({ id, refusal, takesErrands }) => {
    if (refusal === null) return `${id}`;
    return takesErrands ? `${id}e` : [];
  });
  return taken.length > 0 ? `${fleetId}-${taken.sort().join('.')}` : undefined;
}

/** Only a run and advice need a model. */
export function takes(fitness: { refusal: string | null; takesErrands: boolean }, kind: JobKind): boolean {
  return kind === 'run' || kind === 'advice' ? fitness.refusal === null : fitness.takesErrands;
}

export function toFault(error: unknown): Fault {
  if (error instanceof Problem) return { kind: error.kind, message: error.message };
  console.error(error);
  return { kind: 'unavailable', message: `Unexpected error: ${messageOf(error)}. The log has the details.` };
}

export function outputOf(answer: Answer): unknown {
  if ('problem' in answer) throw new Problem(answer.problem.kind, answer.problem.message);
  return answer.output;
}
