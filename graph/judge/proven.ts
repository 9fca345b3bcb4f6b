// Whether a green change is `proven`: its own new or changed tests fail without its code, and pass with it.
import { messageOf } from '../../config/problem.ts';
import type { Attempt } from '../../shapes/attempt.ts';
import type { CheckResult } from '../../shapes/check.ts';
import type { Verification } from '../../store/tables/attempts.ts';
import { renamesIn } from '../../workspace/checks/change.ts';
import { afterRenames } from '../../workspace/checks/compare/new-violations.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import type { OpenWorkspace } from '../worktrees.ts';
import { type Finding, runTests } from './proven-runs.ts';
import { splitChange } from './proven-split.ts';
import { nameOf } from './standard.ts';
import type { Change, Terms } from './terms.ts';
import { isGreen } from './verify.ts';

const END_TO_END = /(^|[/._-])(e2e|cypress|playwright)[/._-]/i;

/** Does `work` in another worktree while the change's checks run, until it turns out `needless`. */
export type Beside = (work: (other: OpenWorkspace) => Promise<Finding>, needless: AbortSignal) => Promise<Finding>;

interface Proving extends Pick<Terms, 'acceptance'> {
  /** The change's own checks, which may still be running. */
  verification: Verification | Promise<Verification>;
  beside?: Beside;
}

/** Nothing rests on the answer, so whatever goes wrong on the way makes it null. Throws only when aborted. */
export async function isProven(
  open: OpenWorkspace,
  change: Change & { baseline: CheckResult[] | Promise<CheckResult[]> },
  proving: Proving,
): Promise<Attempt['proven']> {
  const { log, signal, scrub } = open;
  const needless = new AbortController();
  const green = Promise.resolve(proving.verification)
    .then((checked) => (isGreen(checked) && checked.checks.test === 'passed' ? checked : undefined))
    .catch(() => undefined);
  void green.then((checked) => checked || needless.abort());

  const { proven, failures = [] } = await find(open, change, { ...proving, green, needless: needless.signal }).catch(
    async (error: unknown): Promise<Finding> => {
      signal.throwIfAborted();
      const text = `Could not tell whether ${change.label} is proven. ${oneLine(scrub(messageOf(error)), 300)}`;
      if (await green) await log.event({ type: 'warning', text });
      return { proven: null };
    },
  );
  const checked = await green;
  // Tests that were cut short say nothing about the change.
  signal.throwIfAborted();
  const flaky = new Set(checked?.flaky.map(nameOf));
  const isChance = failures.length > 0 && failures.every((failure) => flaky.has(nameOf(failure)));
  return checked && !isChance ? proven : null;
}

async function find(
  open: OpenWorkspace,
  change: Parameters<typeof isProven>[1],
  { acceptance = [], beside, green, needless }: Proving & { green: Promise<unknown>; needless: AbortSignal },
): Promise<Finding> {
  const { repository, checks, settings } = open;
  const { test: whole, e2e } = checks.commands;
  // A merge has no one parent whose code could be taken for the base's.
  if (!whole || change.merge || settings.checks?.prove === false) return { proven: null };
  const usersFiles = acceptance.map(({ path }) => path);
  const split = await splitChange(repository.git, change, usersFiles);
  if (!split.hasCode) return { proven: null };
  const mayMissTests = split.isPartial || (e2e !== undefined && split.files.some((file) => END_TO_END.test(file)));
  if (split.files.length === 0) return { proven: mayMissTests || usersFiles.length > 0 ? null : false };

  async function atBase(): Promise<CheckResult | undefined> {
    const result = (await change.baseline).find(({ name }) => name === 'test');
    return result?.failures.length ? afterRenames(result, await renamesIn(repository.git, change)) : result;
  }
  const runIn = (place: OpenWorkspace) => runTests(place, { whole, split, atBase, change });

  async function runHere(): Promise<Finding> {
    if (!(await green)) return { proven: null };
    const finding = await runIn(open);
    // What was built from the base's code must not be there for the Coder's next command.
    await checks.tidy();
    return finding;
  }

  const finding = await (beside && split.isLight ? beside(runIn, needless) : runHere());
  return finding.proven === false && mayMissTests ? { proven: null } : finding;
}
