import { spawnSync } from 'node:child_process';
import { Problem } from '../../config/problem.ts';
import type { Settings } from '../../config/settings.ts';
import { findProgram } from '../shell/find-program.ts';

export interface Bubblewrap {
  program: string;
  /** From 0.11, a folder can be shown as writable while the writes are thrown away. */
  hasOverlays: boolean;
}

export type Isolation =
  | { kind: 'sandbox'; bubblewrap: Bubblewrap }
  /** The settings ask for no sandbox. */
  | { kind: 'none' }
  /** They allow one, and the machine has none. */
  | { kind: 'allowlist'; warning: string };

/** How commands will run here. Throws when the settings require a sandbox and there is none. */
export function chooseIsolation({ sandbox }: Pick<Settings, 'sandbox'>, env: NodeJS.ProcessEnv): Isolation {
  if (sandbox === 'none') return { kind: 'none' };
  const found = findBubblewrap(env);
  if (typeof found !== 'string') return { kind: 'sandbox', bubblewrap: found };
  if (sandbox === 'required') {
    throw new Problem(
      'unavailable',
      `burnish.json requires a sandbox, and there is none. ${found} Or run Burnish in a container and set "sandbox" to "none".`,
    );
  }
  return {
    kind: 'allowlist',
    warning: `There is no sandbox: checks run with your permissions, and the Coder's other commands need your approval. ${found}`,
  };
}

/** Only success is remembered, so that installing bubblewrap needs no restart. */
const working = new Map<string, Bubblewrap>();

/** A bubblewrap that works, or why there is none and the remedy. */
function findBubblewrap(env: NodeJS.ProcessEnv): Bubblewrap | string {
  if (process.platform !== 'linux') return 'The sandbox needs Linux.';
  const program = findProgram('bwrap', env);
  if (!program) return 'Install the package bubblewrap.';
  const known = working.get(program);
  if (known) return known;

  const complaint = probe(program, []);
  if (complaint !== undefined) {
    return `bubblewrap cannot start (${complaint}). Allow it user namespaces, as docs/safety.md describes.`;
  }
  const hasOverlays = probe(program, ['--overlay-src', '/etc', '--tmp-overlay', '/tmp']) === undefined;
  const bubblewrap = { program, hasOverlays };
  working.set(program, bubblewrap);
  return bubblewrap;
}

function probe(program: string, mounts: string[]): string | undefined {
  const system = ['--unshare-all', '--unshare-user', '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
  const { status, stderr, error } = spawnSync(program, [...system, ...mounts, '/bin/sh', '-c', ':'], {
    encoding: 'utf8',
    timeout: 20_000,
  });
  return status === 0 ? undefined : (error?.message ?? (stderr.trim() || `exit status ${status}`));
}
