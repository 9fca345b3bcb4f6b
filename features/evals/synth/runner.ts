// Runs the tests many times in one worktree, without the judge's tidying and without its rerun of failures.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenWorkspace } from '../../../graph/worktrees.ts';
import type { CheckResult } from '../../../shapes/check.ts';
import { namingTests } from '../../../workspace/checks/parse/tally.ts';
import { partsOf } from '../../../workspace/checks/parts.ts';
import { type NamedTest, onlyTests } from '../../../workspace/checks/rerun.ts';
import { runCheck } from '../../../workspace/checks/run-check.ts';
import { shellWord } from '../../../workspace/shell/word.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import { isTestFile } from '../../../workspace/test-files.ts';
import { DIALECTS } from './dialects.ts';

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
const GO_PACKAGES = / \.\/\.\.\.(?= |$)/;

export type Runner = Awaited<ReturnType<typeof openRunner>>;

interface Limits {
  seconds: number;
  /** A runner that can stops after this many failures. */
  failures: number;
}

/** Throws a Problem when the set-up fails. The worktree has to hold `original`. */
export async function openRunner({ worktree, runtime, checks, scrub, signal }: OpenWorkspace, original: string) {
  const { root, listings } = worktree;
  const whole = checks.commands.test ?? '';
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
    return runCheck({ name: 'test', command, root, listings, scrub, isJudged: false, execute });
  }

  /** Go links every package's tests before it asks which of them to run. */
  function inPackagesOf(tests: NamedTest[]): string {
    const areThere = tests.every(({ file }) => file.endsWith('_test.go') && existsSync(path.join(root, file)));
    if (!areThere || partsOf(whole).length > 1 || !/^go test /.test(whole)) return whole;
    const folders = new Set(tests.map(({ file }) => shellWord(`./${path.posix.dirname(file)}`)));
    return whole.replace(GO_PACKAGES, () => ` ${[...folders].join(' ')}`);
  }

  return {
    root,
    whole,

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

    async runOn(tree: string, command: string, { seconds, failures }: Limits): Promise<CheckResult> {
      await sleep(Math.max(0, safeAt - Date.now()), undefined, { signal });
      await worktree.restore(tree);
      const exports = `${READS_BYTECODE} export PYTEST_ADDOPTS="$PYTEST_ADDOPTS --tb=short --maxfail=${failures}";`;
      return run(command, { exports, timeoutSeconds: seconds, purpose: 'check' });
    },

    /** Undefined where the command cannot be narrowed to these tests. */
    async commandFor(tests: NamedTest[]): Promise<string | undefined> {
      const selected = tests.map(({ file, test }) => {
        const language = languageOf(file);
        return { file, test: language && DIALECTS[language]?.selectsFiles ? '' : test };
      });
      const isSelectable = selected.every(({ file, test }) => file !== '' && (test !== '' || isTestFile(file)));
      return isSelectable ? onlyTests(inPackagesOf(tests), selected, root) : undefined;
    },
  };
}
