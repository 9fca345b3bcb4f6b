import { Problem } from '../config/problem.ts';

export const EXIT = { done: 0, no: 1, couldNotRun: 2 } as const;

/** A page of this size holds everything. */
export const NO_LIMIT = 2 ** 31;

export interface CommonOptions {
  repo?: string[];
  json?: boolean;
}

/** What a command comes to, in both of its forms. Bytes are written as they are. */
export interface Result {
  json: unknown;
  text: string | Uint8Array;
  exitCode?: number;
}

export function repoOf({ repo = [] }: CommonOptions): string {
  if (repo.length > 1) throw new Problem('invalid', 'Only `serve` takes more than one --repo. Give one.');
  return repo[0] ?? '.';
}

export function toId(written: string): string {
  return written.trim().toLowerCase();
}

/** People paste a run's branch where its id is wanted. */
export function toRunId(written: string): string {
  return toId(written).replace(/^burnish\/(\w+).*/, '$1');
}
