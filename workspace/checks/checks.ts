import { availableParallelism } from 'node:os';
import { VERSION } from '../../config/package-file.ts';
import { Problem } from '../../config/problem.ts';
import type { CheckCommands } from '../../config/settings.ts';
import { CHECK_NAMES, type CheckName, type CheckResult } from '../../shapes/check.ts';
import type { Cache } from '../../store/cache.ts';
import type { RunLog } from '../../store/run-log.ts';
import { treeOf } from '../git/refs.ts';
import { usersCheckout } from '../git/repository.ts';
import { listFiles } from '../git/trees.ts';
import { cachesOf } from '../paths.ts';
import { openEnvironments } from '../runtime/environments/environments.ts';
import { createInstaller } from '../runtime/installer.ts';
import type { Runtime, RuntimeOptions } from '../runtime/runtime.ts';
import { trustedTree } from '../runtime/trust.ts';
import type { CommandOptions } from '../shell/shell.ts';
import { packageScripts, withFilter } from './filter.ts';
import { resultCache } from './results.ts';
import { type CheckRun, runCheck } from './run-check.ts';
import { runSideBySide } from './side-by-side.ts';
import { type Survey, startSurvey } from './survey.ts';
import { createTimeouts } from './timeouts.ts';

export interface ChecksOptions extends RuntimeOptions {
  cache: Cache;
  commands: CheckCommands;
  runtime: Runtime;
  log: RunLog;
  /** Runs every check, whatever is known of it. */
  afresh?: boolean;
  /** Runs the set-up too. */
  setsUpAfresh?: boolean;
}

interface CleanRun extends Pick<CheckRun, 'isFinal'> {
  on: string;
  tree: string;
  onSurvey?(survey: Survey): void;
  /** Called when the worktree is ready, and a check is about to run. */
  onStart?(): void;
}

export type Checks = ReturnType<typeof createChecks>;

/** Runs a repository's own commands in one worktree. `on` says, for the trace, what they were run on. */
export function createChecks(options: ChecksOptions) {
  const { cache, repository, commands, worktree, runtime, log, copied, signal } = options;
  const {
    quick,
    relock,
    env,
    services,
    concurrency,
    keptSetupsMb,
    timeoutSeconds: fixed,
  } = options.settings.checks ?? {};
  const timeouts = createTimeouts({ folder: worktree.stateFolder, usual: options.timeoutSeconds, fixed });
  const surroundings = [
    env,
    services,
    copied.digest,
    runtime.isolation.kind,
    runtime.toolchain,
    options.settings.readablePaths,
  ];
  const conditions = [commands, ...surroundings];
  const kept = resultCache(cache, repository.id, conditions);
  // Work in a copy is timed, and must not look quick because another has had the same work checked.
  const passes = repository.source ? resultCache(cache, repository.id, [conditions, repository.root]) : kept;
  let trust: { base: string; tree: Promise<string | undefined> } | undefined;
  async function trusted(): Promise<string | undefined> {
    const { base } = options;
    if (trust?.base !== base) trust = { base, tree: trustedTree(repository, base, options.settings.target) };
    return trust.tree;
  }
  const environments = openEnvironments({
    caches: cachesOf(cache.home, repository.id),
    // A copy holds one base. Its checkout also holds the one that an environment was made from.
    git: usersCheckout(repository).git,
    conditions: [VERSION, cache.home, commands.setup, ...surroundings],
    mostMb: keptSetupsMb,
  });
  const installer = createInstaller({
    ...options,
    environments,
    trusted,
    setup: commands.setup,
    relock,
    run: (command, purpose) =>
      traced(
        { name: 'setup', command, on: purpose === 'setup' ? 'base' : 'work' },
        { purpose, timeoutSeconds: timeouts.first },
      ),
  });

  async function traced(check: { name: string; command: string; on: string; isAside?: boolean }, how: CommandOptions) {
    const { name, command, on } = check;
    const endSpan = log.startSpan({ kind: 'check', name });
    const result = await runtime.shell(command, how).catch(async (error: unknown) => {
      await endSpan({ errorClass: signal.aborted ? 'UserAborted' : 'UnexpectedEnvironment', detail: { command, on } });
      throw error;
    });
    const { exitCode, timedOut } = result;
    const durationMs = await endSpan({ errorClass: timedOut ? 'Timeout' : null, detail: { command, on, exitCode } });
    if (!check.isAside) await log.event({ type: 'check', name, on, passed: exitCode === 0, durationMs });
    return { ...result, durationMs };
  }

  async function execute(
    check: Pick<CheckRun, 'name' | 'command' | 'beforeRerun' | 'isFinal'> & { on: string; isAside?: boolean },
    purpose: 'base' | 'check',
  ) {
    const { name, command, beforeRerun, isFinal } = check;
    const timeoutSeconds = await timeouts.secondsFor(name);
    return runCheck({
      name,
      command,
      beforeRerun,
      isFinal,
      root: worktree.root,
      listings: worktree.listings,
      scrub: options.scrub,
      isAwaited: check.on === 'work',
      isJudged: check.isAside || command === commands[name],
      async execute(line, added) {
        const result = await traced({ ...check, command: line }, { env: added, purpose, timeoutSeconds });
        await runtime.requireServices();
        return result;
      },
    });
  }

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (!concurrency) return work();
    const onWait = () => log.event({ type: 'warning', text: "Waiting for another run's checks (checks.concurrency)." });
    return cache.exclusively(`checks-${repository.id}`, work, { slots: concurrency, signal, onWait });
  }

  /** Makes the worktree as a fresh clone of `tree` would be: with nothing but what the set-up makes, and services just started. */
  async function makeClean(tree: string, { isInPlace }: { isInPlace: boolean }): Promise<void> {
    await runtime.reset();
    if (!isInPlace) await worktree.restore(tree);
    await installer.provide({ strictly: true, files: isInPlace ? tree : undefined });
  }

  /** With `onSurvey`, every check runs, in order, and is watched. */
  async function runClean(
    names: CheckName[],
    { on, tree, onSurvey, onStart, isFinal }: CleanRun,
  ): Promise<CheckResult[]> {
    const known = await Promise.all(names.map((name) => (options.afresh ? undefined : passes.passOf(tree, name))));
    const reuse = async (result: CheckResult) => {
      await log.event({ type: 'check', name: result.name, on, passed: true, durationMs: 0, cached: true });
      return result;
    };
    const isKnown = known.every((result) => result !== undefined);
    if (isKnown) return Promise.all(known.map(reuse));

    const purpose = tree === (await trusted()) ? 'base' : 'check';
    async function runOne(name: CheckName, beforeRerun?: () => Promise<void>): Promise<CheckResult> {
      // Any other check may make files that a later one needs.
      const passed = name === 'test' && !onSurvey ? known[names.indexOf(name)] : undefined;
      if (passed) return reuse(passed);
      onStart?.();
      const result = await execute({ name, command: commands[name] ?? '', on, beforeRerun, isFinal }, purpose);
      await passes.note(tree, result);
      return result;
    }

    await installer.arrived();
    const isSideBySide =
      !onSurvey && !concurrency && availableParallelism() > 1 && (await kept.latest())?.areIndependent;
    return inTurn(() =>
      worktree.leavingNoTrace(async (found) => {
        // A service may write to the files until it is stopped.
        await makeClean(tree, { isInPlace: found === tree && !services?.length });
        if (isSideBySide) {
          await runtime.startServices();
          const restart = () => makeClean(tree, { isInPlace: false }).then(runtime.startServices);
          return runSideBySide(names, { restart, runOne, files: () => listFiles(repository.git, tree) });
        }
        const survey = onSurvey && (await startSurvey({ git: repository.git, worktree, tree }));
        await runtime.startServices();
        const results: CheckResult[] = [];
        for (const name of names) {
          await survey?.starting(name);
          results.push(await runOne(name));
        }
        if (survey) onSurvey(await survey.end(await unreadBySetUp()));
        return results;
      }),
    );
  }

  /** Undefined when there is no set-up to read anything. */
  async function unreadBySetUp(): Promise<string[] | undefined> {
    if (!commands.setup) return undefined;
    const tree = await trusted();
    return (tree && (await environments.find(tree))?.unread.paths) || [];
  }

  /** Runs the set-up if it has not run, or a manifest has changed since. Throws a Problem when it fails. */
  const followManifests = () => installer.provide({ strictly: false });

  return {
    commands,
    quick,
    cache: kept,
    timeouts,
    followManifests,
    arrived: installer.arrived,
    provideBehind: installer.provideBehind,

    /** Whether the set-up has worked before, and has left an environment for this base. */
    async setUpState(): Promise<'ready' | 'outdated' | 'untried'> {
      const tree = await trusted();
      if (!commands.setup) return 'ready';
      if (!tree || !(await environments.areKept())) return 'untried';
      return (await environments.find(tree)) ? 'ready' : 'outdated';
    },

    /** As `followManifests`, and deletes what commands have left among the ignored files. */
    tidy: () => installer.provide({ strictly: true }),

    /** Runs one check on the files as they are. Unless it must be `whole`, the quick command stands in for the tests. */
    async run(
      name: CheckName,
      { on, filter, whole }: { on: string; filter?: string; whole?: boolean },
    ): Promise<CheckResult> {
      const usual = (name === 'test' && !whole && quick) || commands[name];
      if (!usual) throw new Problem('unavailable', `This repository has no ${name} command in its checks.`);
      await followManifests();
      const command = filter ? withFilter(usual, filter, await packageScripts(worktree.root)) : usual;
      // A whole check is run as a verdict would run it, so that the verdict need not run it again.
      const [clean] = command === commands[name] ? await runClean([name], { on, tree: await worktree.snapshot() }) : [];
      if (clean) return clean;
      await runtime.startServices();
      return worktree.leavingNoTrace(() => execute({ name, command, on }, 'check'));
    },

    runSome: runClean,

    /** Runs tests on `tree` as a verdict would, to learn something else: no result is kept, and no event tells of it. */
    runAside: (command: string, { on, tree, isFinal }: Omit<CleanRun, 'onSurvey'>): Promise<CheckResult> =>
      inTurn(() =>
        worktree.leavingNoTrace(async () => {
          await makeClean(tree, { isInPlace: false });
          await runtime.startServices();
          return execute({ name: 'test', command, on, isFinal, isAside: true }, 'check');
        }),
      ),

    /** Runs every configured check on `tree`, also after one has failed: the reward needs each of them. */
    async runAll(on: string, tree: string, onSurvey?: CleanRun['onSurvey']): Promise<CheckResult[]> {
      const names = CHECK_NAMES.filter((name) => commands[name]);
      return runClean(names, { on, tree: await treeOf(repository.git, tree), onSurvey });
    },
  };
}
