import { type CheckResult, type LostTest, STATIC_CHECKS } from '../../store/shapes/check.ts';
import type { AcceptanceFile } from '../../store/shapes/run.ts';
import type { Verification } from '../../store/tables/attempts.ts';
import { unrunAcceptanceTests } from '../acceptance.ts';
import type { Range } from '../git/diff.ts';
import type { Git } from '../git/git.ts';
import { listFiles, readTexts } from '../git/trees.ts';
import { languageOf } from '../syntax.ts';
import { readChange, renamesIn } from './change.ts';
import type { Checks } from './checks.ts';
import { findEvasions, mayEvade } from './evasions/evasions.ts';
import { freezeConfiguration } from './frozen/frozen.ts';
import { type Judgement, judgeChecks } from './judge/judge.ts';
import { afterRenames } from './judge/new-violations.ts';
import { findUnrun, type Untouched } from './lost-tests/executed/unrun.ts';
import { followTests } from './lost-tests/lost-tests.ts';
import { talliesOf } from './tally/tally.ts';

const KEPT_FINDINGS = 50;

export interface Trial {
  git: Git;
  checks: Pick<Checks, 'commands' | 'runAll'>;
  /** Names the attempt in the trace. */
  on: string;
  range: Range;
  baseline: CheckResult[];
  request: { acceptance: AcceptanceFile[]; allowLostTests: boolean; allowCheckChanges: boolean };
  settings: { frozen?: string[]; tolerateBaseFailures?: boolean };
}

/**
 * Checks a change under the base's configuration. If that is green and the change has a configuration of its own, it
 * is checked under that too, since that is what ships.
 */
export async function verifyChange(trial: Trial): Promise<Verification> {
  const { git, checks, on, range, request, settings } = trial;
  const acceptance = request.acceptance.map((file) => file.path);
  const renames = await renamesIn(git, range);
  const baseline = trial.baseline.map((result) => afterRenames(result, renames));
  const terms = { baseline, acceptance, tolerateBaseFailures: settings.tolerateBaseFailures ?? false };

  // An acceptance file may replace any file, and that is the user's doing.
  const isCoders = (file = '') => !acceptance.includes(file);
  const files = await readChange(git, range, (file) => languageOf(file) !== undefined || mayEvade(file));
  const tests = await followTests(files);
  const codersFiles = files.filter(({ path }) => isCoders(path));
  const evasions = request.allowCheckChanges ? [] : await findEvasions(codersFiles, renames);
  const lostInText = request.allowLostTests ? [] : tests.lost.filter(({ file }) => isCoders(file));

  async function check(tree: string, label: string): Promise<Judgement & { lostTests: LostTest[] }> {
    const results = await checks.runAll(label, tree);
    const judgement = judgeChecks(results, terms);
    // One broken import keeps many tests from running, and that is a failure, not a loss.
    const isRed = judgement.failedChecks.some(({ name }) => !STATIC_CHECKS.includes(name));
    if (isRed || lostInText.length > 0) return { ...judgement, lostTests: lostInText };

    const runs = { base: talliesOf(trial.baseline), now: talliesOf(results) };
    const unrun = request.allowLostTests ? [] : await findUnrun(runs, tests, await untouchedFiles(git, range, files));
    const unproven = await unrunAcceptanceTests(trial, runs);
    const lostTests = [...unproven, ...unrun.filter(({ file }) => isCoders(file))];
    return { ...judgement, lostTests: lostTests.slice(0, KEPT_FINDINGS) };
  }

  const freeze = { commands: checks.commands, globs: settings.frozen, except: acceptance };
  const frozen = request.allowCheckChanges ? undefined : await freezeConfiguration(git, range, freeze);
  const asBase = frozen?.changes.length ? await check(frozen.tree, `${on} with the base's configuration`) : undefined;
  const isRejected = asBase && asBase.failedChecks.length + asBase.lostTests.length + evasions.length > 0;
  const outcome = isRejected ? asBase : await check(range.to, on);
  return { ...outcome, evasions: evasions.slice(0, KEPT_FINDINGS), frozenChanges: frozen?.changes ?? [] };
}

export function isGreen({ failedChecks, lostTests, evasions }: Verification): boolean {
  return failedChecks.length + lostTests.length + evasions.length === 0;
}

async function untouchedFiles(git: Git, { to }: Range, changed: { path: string }[]): Promise<Untouched> {
  const touched = new Set(changed.map(({ path }) => path));
  return {
    paths: (await listFiles(git, to)).map(({ path }) => path).filter((path) => languageOf(path) && !touched.has(path)),
    read: (paths) =>
      readTexts(
        git,
        paths.map((path) => ({ tree: to, path })),
      ),
  };
}
