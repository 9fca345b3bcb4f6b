import { groupBy } from '../config/group-by.ts';
import { firstOf } from '../config/words.ts';
import type { SkippedGuard, Violation } from '../shapes/learning/guard.ts';
import { oneLine } from '../workspace/shell/clip.ts';
import { bullets, section } from './prompt.ts';

/** Violations of one guard. */
export type Violations = [Violation, ...Violation[]];

const SHOWN = { guards: 20, places: 20, skippedFiles: 5 };
/** Past this many, a verdict could not give a reason for each place. */
const MOST_RULED_SINGLY = 30;

export function byGuard(violations: Violation[]): Violations[] {
  return [...groupBy(violations, ({ lessonId }) => lessonId).values()];
}

export function placeOf({ file, line }: Violation): string {
  return `${file}:${line}`;
}

function describeGuard(violations: Violations, name = placeOf): string {
  return `${oneLine(violations[0].text, 500)}\n${bullets(firstOf(violations.map(name), SHOWN.places))}`;
}

/** A paragraph for each of the first few guards. */
export function describeGuards(violations: Violation[]): string[] {
  const paragraphs = byGuard(violations).map((group) => describeGuard(group));
  return firstOf(paragraphs, SHOWN.guards);
}

/** One line for each guard and reason. */
export function describeSkipped(skipped: SkippedGuard[]): string[] {
  const lines = [...groupBy(skipped, ({ lessonId, reason }) => `${lessonId} ${reason}`).values()].map((group) => {
    const [{ lessonId, text, reason }] = group;
    const files = firstOf(
      group.map(({ file }) => file),
      SHOWN.skippedFiles,
    );
    return `Guard ${lessonId} ("${oneLine(text, 200)}") could not run on ${files.join(', ')}. ${reason}`;
  });
  return firstOf(lines, SHOWN.guards);
}

/** For whoever wrote the change. */
export function describeViolations(violations: Violation[]): string {
  return section(
    'Broken guards',
    violations.length > 0 &&
      'Each of these is a lesson of this repository, with the new lines that go against it. Change those lines as it says, and do not merely hide them from the check. If a lesson does not fit a line, keep the line and say why in your summary.',
    ...describeGuards(violations),
  );
}

/** For the Reviewer: an id for each place, or if there are many, for each guard. */
export function listViolations(violations: Violation[], lineAt: (violation: Violation) => string) {
  const groups =
    violations.length > MOST_RULED_SINGLY ? byGuard(violations) : violations.map((one): Violations => [one]);
  const byId = new Map(groups.map((group, index) => [`G${index + 1}`, group]));
  const withCode = (violation: Violation) => `${placeOf(violation)}: ${oneLine(lineAt(violation), 160)}`;
  const texts = [...byId].map(([id, group]) => `${id}: ${describeGuard(group, withCode)}`);
  return { byId, text: section('Broken guards, which block unless you dismiss them', ...texts) };
}
