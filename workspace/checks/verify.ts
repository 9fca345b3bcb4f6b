import { decodeText } from '../../config/text-file.ts';
import type { Attempt } from '../../store/shapes/attempt.ts';
import { CHECK_NAMES, type CheckResult, type LostTest, STATIC_CHECKS } from '../../store/shapes/check.ts';
import type { Range } from '../git/diff.ts';
import type { Git } from '../git/git.ts';
import { changedFiles, readBlobs } from '../git/trees.ts';
import { clip } from '../shell/clip.ts';
import { isTestFile } from '../test-files.ts';
import { findLostTests } from './lost-tests/lost-tests.ts';
import { forgiveOldViolations } from './new-violations.ts';

const KEPT_FAILURES = 50;
const KEPT_OUTPUT = 4000;

/** What an attempt's checks come to, given how the base fared. */
export function judgeChecks(results: CheckResult[], baseline: CheckResult[]): Pick<Attempt, 'checks' | 'failedChecks'> {
  const judged = results.map((result) => {
    const atBase = baseline.find((check) => check.name === result.name);
    const marked = { ...result, failedAtBase: atBase?.status === 'failed' };
    return STATIC_CHECKS.includes(result.name) ? forgiveOldViolations(marked, atBase) : marked;
  });
  const statusOf = (name: string) => judged.find((check) => check.name === name)?.status ?? 'absent';

  return {
    checks: Object.fromEntries(CHECK_NAMES.map((name) => [name, statusOf(name)])),
    failedChecks: judged
      .filter((check) => check.status === 'failed')
      .map((check) => ({
        ...check,
        failures: check.failures.slice(0, KEPT_FAILURES),
        output: clip(check.output, KEPT_OUTPUT),
      })),
  };
}

export async function lostTestsIn(git: Git, { from, to }: Range): Promise<LostTest[]> {
  const files = (await changedFiles(git, from, to)).filter((file) => isTestFile(file.path));
  const blobs = await readBlobs(
    git,
    files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
  );
  const textOf = (blob = '') => {
    const bytes = blobs.get(blob);
    return bytes && decodeText(bytes);
  };
  return findLostTests(
    files.map(({ path, before, after }) => ({ path, before: textOf(before), after: textOf(after) })),
  );
}
