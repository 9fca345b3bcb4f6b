// When a mirror last served a job, and under which settings. A worker's pruning has no order to go by.
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Settings } from '../../../config/settings.ts';
import type { SentVariables } from './environment.ts';
import type { ProjectOrder } from './order.ts';

export const MIRRORS = 'mirrors';
/** Without this file, a mirror is checked anew before a job enters it. */
export const STATE_FILE = '.git/burnish-state.json';
const NOTE = '.git/burnish-last-use.json';

/** It holds none of the checks' secrets. */
export interface Use {
  settings: Pick<Settings, 'target' | 'embedders' | 'checks'>;
  variables: SentVariables;
}

/** Held while a mirror is made, and while it is deleted with its caches. */
export const lockOf = (root: string) => `mirror-${path.basename(root)}`;

export function toUse({ settings: { target, embedders, checks }, variables, copy }: ProjectOrder): Use {
  return {
    // A copy's target is a branch of its own.
    settings: { target: copy ? undefined : target, embedders, checks: { keptSetupsMb: checks?.keptSetupsMb } },
    variables: { fixed: {}, defaults: variables.defaults },
  };
}

/** Synchronous, as is `lastUseOf`, so that a mirror is never taken for unused once a job has entered it. */
export function noteUse(root: string, use: Use): void {
  const file = path.join(root, NOTE);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(`${file}.new`, JSON.stringify(use));
  renameSync(`${file}.new`, file);
}

/** A folder with no note was left half made, or half deleted. */
export function lastUseOf(root: string): { at: number; use?: Use } {
  const file = path.join(root, NOTE);
  try {
    return { at: statSync(file).mtimeMs, use: JSON.parse(readFileSync(file, 'utf8')) };
  } catch {
    return { at: statSync(root).mtimeMs };
  }
}
