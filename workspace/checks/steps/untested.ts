import { type CheckName, type CheckResult, RUNNER_CHECKS, type Tally } from '../../../store/shapes/check.ts';
import { languageOf } from '../../syntax.ts';
import type { Project } from '../frozen/named.ts';
import { workingSteps } from './steps.ts';

const READS_ONLY =
  /^(\S*\/)?(python[\d.]* -m )?(eslint|biome|oxlint|prettier|standard|xo|tsc|ruff|flake8|pylint|mypy|pyright|go (vet|build))( |$)/;
/** These pass when they find no test, and Burnish reads no count from them. */
const PASSES_ON_NONE = /^(\S*\/)?(mvnw?|gradlew?|ctest|(bundle exec )?rspec|phpunit|dotnet test)( |$)/;
const COUNTED = /\b(vitest|jest|_?mocha|pytest|unittest|(go|cargo) test)\b| --test\b/;
const NAMED_AS_TEST = /test|spec\b|e2e|smoke|bats/i;

export async function untestedAmong(results: CheckResult[], project: Project): Promise<CheckName[]> {
  const runners = results.filter(({ name }) => RUNNER_CHECKS.includes(name));
  const verdicts = await Promise.all(runners.map((result) => passedNoTest(result, project)));
  return runners.filter((_, index) => verdicts[index]).map(({ name }) => name);
}

/**
 * Whether a run of the `test` or `e2e` check shows no test that passed. That takes evidence: the runner's own count, or
 * a command that can run none. A runner that Burnish cannot read is believed.
 */
export async function passedNoTest(result: CheckResult, project: Project): Promise<boolean> {
  const { command, status, failures, tallies = [] } = result;
  if (tallies.some(hasPass)) return false;
  // It stopped before the tests, as at a lint error.
  if (status === 'failed' && failures.length > 0 && !failures.some(({ test }) => test)) return true;
  const steps = (await workingSteps(command, project)).filter((step) => !READS_ONLY.test(step));
  if (tallies.length > 0) return !steps.some((step) => NAMED_AS_TEST.test(step) && !COUNTED.test(step));
  const hasTests = [...project.paths].some((file) => NAMED_AS_TEST.test(file));
  return steps.every((step) => !hasTests && PASSES_ON_NONE.test(step));
}

/** node:test names, but does not count, a file that is a plain script of assertions. */
function hasPass({ ran, failed, names = [] }: Tally): boolean {
  return ran > failed || (names.length > failed && names.some((name) => languageOf(name)));
}
