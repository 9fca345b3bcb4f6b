import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { findBubblewrap } from '../../workspace/sandbox/availability.ts';
import { scratch } from './repository.ts';

/** Tests use the sandbox wherever the machine has one. */
export const SANDBOX = 'program' in findBubblewrap(process.env) ? 'auto' : 'none';

/** The environment of a machine that forbids bubblewrap its namespaces. */
export function withoutSandbox() {
  const folder = scratch();
  writeFileSync(path.join(folder, 'bwrap'), '#!/bin/sh\necho "bwrap: not permitted" >&2; exit 1\n', { mode: 0o755 });
  return { PATH: `${folder}:${process.env.PATH}` };
}
