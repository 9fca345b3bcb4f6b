import type { GuardFindings } from '../../shapes/code/findings.ts';
import { ruleIdOf, type Violation } from '../../shapes/learning/guard.ts';
import type { Lesson } from '../../shapes/learning/lesson.ts';
import type { Git } from '../../workspace/git/git.ts';
import { readTexts } from '../../workspace/git/trees.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { type Checkout, editsIn, type GuardedChange } from './edits.ts';
import { withMatcher } from './matcher/matcher.ts';
import { exportedIdOf } from './rule.ts';
import { byLine, languagesOf, openScanner, type Scoped, type Slip } from './scanner.ts';

/** With so many, one nearly always has a file to parse, so the matcher may as well start while git is asked. */
const MANY_GUARDS = 20;

export type GuardedLesson = Pick<Lesson, 'id' | 'text' | 'paths' | 'guard'>;
export type LineReader = (violation: Violation) => string;

export function enforcedOf<Of extends GuardedLesson>(lessons: Of[]) {
  return lessons.flatMap((lesson) => (lesson.guard?.enforced ? [{ ...lesson, guard: lesson.guard }] : []));
}

/** Where the new lines of a change break the lessons' enforced guards, and where one could not run. `change.to` may be a tree. */
export async function runGuards(
  checkout: Checkout,
  lessons: GuardedLesson[],
  change: GuardedChange,
): Promise<GuardFindings> {
  const guards = enforcedOf(lessons);
  if (guards.length === 0) return { violations: [], skippedGuards: [] };

  const { slips, faults } = await withMatcher(async (matcher) => {
    const languages = languagesOf(guards);
    if (guards.length >= MANY_GUARDS) matcher.warmUp(languages);
    const edits = await editsIn(checkout, change, languages);
    const scanner = openScanner(matcher, guards);
    return { slips: await scanner.slipsIn(edits), faults: scanner.faults };
  });
  const standing = byLine(slips.filter((slip) => change.trusted || !isWaived(slip)));
  return {
    violations: standing.map(({ of, source, line }) => ({ lessonId: of.id, file: source.path, line, text: of.text })),
    skippedGuards: faults.map(({ of, file, reason }) => ({ lessonId: of.id, file, text: of.text, reason })),
  };
}

/** Gives the line of any of `violations`. */
export async function lineReader(git: Git, tree: string, violations: Violation[]): Promise<LineReader> {
  const files = [...new Set(violations.map(({ file }) => file))].map((path) => ({ tree, path }));
  const lines = new Map([...(await readTexts(git, files))].map(([file, text]) => [file, text.split('\n')]));
  return ({ file, line }) => lines.get(file)?.[line - 1] ?? '';
}

/**
 * By ast-grep's own comment, at the end of the match's first line or alone above it. That of the line which is reported
 * counts too, since that is where a person will put it.
 */
function isWaived({ of, source, startLine, line }: Slip<Scoped & { id: string }>): boolean {
  if (!source.text.includes('ast-grep-ignore')) return false;
  const lines = source.text.split('\n', line);
  const comments = [startLine, line].flatMap((at) => [
    /^\s*\{?(?:\/\/|\/\*|#)\s*ast-grep-ignore(:.*)?/.exec(lines[at - 2] ?? ''),
    /(?:\/\/|\/\*|#)\s*ast-grep-ignore(:.*)?/.exec(lines[at - 1] ?? ''),
  ]);
  const ids = [ruleIdOf(of.id), exportedIdOf(of.id, of.guard, languageOf(source.path))];
  const waives = (named: string | undefined) => named?.split(/[\s:,]+/).some((id) => ids.includes(id)) ?? true;
  return comments.some((comment) => comment && waives(comment[1]));
}
