// Runs the tests many times in one worktree, without the judge's tidying and without its rerun of failures.
import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenWorkspace } from '../../../graph/worktrees.ts';
import type { CheckResult } from '../../../shapes/check.ts';
import { namingTests } from '../../../workspace/checks/parse/tally.ts';
import type { NamedTest } from '../../../workspace/checks/rerun.ts';
import { runCheck } from '../../../workspace/checks/run-check.ts';
import { commandFor } from './narrow.ts';

/**
 * Compiling the tests is most of a short pytest run, so their bytecode is kept, outside the worktree. Python takes
 * it for a file of the same size and second, so only the original's runs write it.
 */
const READS_BYTECODE = 'export PYTHONPYCACHEPREFIX="$BURNISH_SCRATCH/bytecode";';
const WRITES_BYTECODE = `${READS_BYTECODE} unset PYTHONDONTWRITEBYTECODE;`;
/** Go would answer a second run from its cache, and show no flaky test. */
const UNCACHED = 'export GOFLAGS="$(go env GOFLAGS 2>/dev/null) -count=1";';
/** Probes in a hot loop can make a suite this many times slower. */
const PROBED_SLOWDOWN = 10;

export type Runner = Awaited<ReturnType<typeof openRunner>>;

interface Limits {
  seconds: number;
  /** A runner that can stops after this many failures. */
  failures: number;
  /** pytest takes far longer to explain a failure than to run its test, and otherwise gives only its first line. */
  isExplained?: boolean;
}

/** Throws a Problem when the set-up fails. The worktree has to hold `original`. */
export async function openRunner({ worktree, runtime, checks, scrub, signal }: OpenWorkspace, original: string) {
  const { root, listings } = worktree;
  const whole = checks.commands.test ?? '';
  // A command that chooses its own summary, or a script that may, can leave only tracebacks to name the failures.
  const isSummarised = /\bpytest\b/.test(whole) && !/ -r| --no-summary/.test(whole);
  await checks.tidy();
  await runtime.startServices();
  let firstMs: number | undefined;
  let safeAt = 0;

  async function run(command: string, how: { exports: string; timeoutSeconds: number; purpose: 'base' | 'check' }) {
    const { exports, ...options } = how;
    async function execute() {
      const started = performance.now();
      const result = await runtime.shell(`${exports} ${namingTests(command, root)}`, options);
      await runtime.requireServices();
      return { ...result, durationMs: Math.round(performance.now() - started) };
    }
    const result = await runCheck({ name: 'test', command, root, listings, scrub, isJudged: false, execute });
    // A run that was cut short says nothing of the code.
    signal.throwIfAborted();
    return result;
  }

  return {
    root,
    whole,
    /** How long its first run of the whole suite took. Undefined before that. */
    firstMs: () => firstMs,

    /** The whole suite on the code as it is. The first run fills the caches that later ones read. */
    async runOriginal(): Promise<CheckResult> {
      await worktree.restore(original);
      safeAt = Date.now() + 1100;
      const exports = firstMs === undefined ? WRITES_BYTECODE : `${WRITES_BYTECODE} ${UNCACHED}`;
      const result = await run(whole, { exports, timeoutSeconds: checks.timeouts.first, purpose: 'base' });
      firstMs ??= result.durationMs ?? 0;
      return result;
    },

    /** The whole suite on the files that `write` leaves. It gives the variables that they need. */
    async runOnFiles(write: () => Promise<string>): Promise<CheckResult> {
      await sleep(Math.max(0, safeAt - Date.now()), undefined, { signal });
      const exports = `${READS_BYTECODE} ${await write()}`;
      return run(whole, { exports, timeoutSeconds: 60 + (PROBED_SLOWDOWN * (firstMs ?? 0)) / 1000, purpose: 'check' });
    },

    async runOn(tree: string, command: string, { seconds, failures, isExplained }: Limits): Promise<CheckResult> {
      await sleep(Math.max(0, safeAt - Date.now()), undefined, { signal });
      await worktree.restore(tree);
      const style = isExplained || !isSummarised ? 'short' : 'no';
      const exports = `${READS_BYTECODE} export PYTEST_ADDOPTS="$PYTEST_ADDOPTS --tb=${style} --maxfail=${failures}";`;
      return run(command, { exports, timeoutSeconds: seconds, purpose: 'check' });
    },

    commandFor: async (tests: NamedTest[]) => (await commandFor(whole, tests, root)) ?? whole,
  };
}
