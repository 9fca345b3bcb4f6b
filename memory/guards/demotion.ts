import { groupBy } from '../../config/group-by.ts';
import { plural } from '../../config/words.ts';
import type { Attempt } from '../../shapes/attempt.ts';
import type { Guard } from '../../shapes/learning/guard.ts';
import type { Lesson } from '../../shapes/learning/lesson.ts';
import { type Checkout, editsIn } from './edits.ts';
import { type Matcher, withMatcher } from './matcher/matcher.ts';
import { LEAST_TIMES, QUIET, REPLAYED_COMMITS, slipsOfCommits } from './replay.ts';
import { codeAt, languagesOf, openScanner, type Slip } from './scanner.ts';
import { enforcedOf, type GuardedLesson } from './violations.ts';

type Judged = Pick<Attempt, 'violations' | 'review'> & { runId: string; at: string };
type Enforced = GuardedLesson & { guard: Guard; since: string };

export interface Evidence {
  /** The attempts that broke a guard, whether or not the Reviewer dismissed that. */
  attempts: Judged[];
  /** The target's commit. */
  tip: string;
  signal?: AbortSignal;
}

/** The enforced guards that should go back to being advice, each as it then is. */
export async function findDemotions(
  checkout: Checkout,
  lessons: (GuardedLesson & Pick<Lesson, 'createdAt'>)[],
  evidence: Evidence,
): Promise<{ id: string; guard: Guard }[]> {
  const guards = enforcedOf(lessons).map((lesson) => ({ ...lesson, since: lesson.guard.since ?? lesson.createdAt }));
  const kept = await withMatcher((matcher) => whyKept(matcher, checkout, guards, evidence));
  return guards.flatMap((lesson) => {
    const why = whyDismissed(lesson, evidence.attempts) ?? kept.get(lesson);
    return why ? [{ id: lesson.id, guard: { ...lesson.guard, enforced: false, why } }] : [];
  });
}

/** Runs are counted, since one run may meet the same line in each of its attempts. */
function whyDismissed({ id, since }: Enforced, attempts: Judged[]): string | undefined {
  const [fired, dismissed] = [new Set<string>(), new Set<string>()];
  for (const { runId, violations, review } of attempts.filter(({ at }) => at >= since)) {
    const isDismissed = review?.dismissedViolations?.some(({ violation }) => violation.lessonId === id);
    if (isDismissed) dismissed.add(runId);
    if (isDismissed || violations.some(({ lessonId }) => lessonId === id)) fired.add(runId);
  }
  if (dismissed.size < LEAST_TIMES || dismissed.size * 2 < fired.size) return undefined;
  return `The Reviewer dismissed it in ${dismissed.size} of the ${plural(fired.size, 'run')} in which it fired.`;
}

/** Whoever wrote a flagged line, people have kept it if it reached the target and is still there. */
async function whyKept(matcher: Matcher, checkout: Checkout, guards: Enforced[], { tip, signal }: Evidence) {
  const reasons = new Map<Enforced, string>();
  const windows = new Map<Enforced, string>();
  for (const lesson of guards) windows.set(lesson, await commitsSince(checkout, lesson, tip));

  for (const [window, group] of groupBy(guards, (lesson) => windows.get(lesson))) {
    signal?.throwIfAborted();
    const commits = window?.match(/\w+/g) ?? [];
    if (commits.length < LEAST_TIMES) continue;
    const edits = await editsIn(checkout, { from: `${commits.at(-1)}^`, to: tip }, languagesOf(group));
    const standing = groupBy(await openScanner(matcher, group).slipsIn(edits), ({ of }) => of);

    for (const [lesson, slips] of [...standing].filter(([, { length }]) => length >= LEAST_TIMES)) {
      const count = await commitsThatWrote(matcher, checkout, slips, commits);
      if (count < LEAST_TIMES || count <= QUIET * commits.length) continue;
      const [{ source, line }] = slips;
      reasons.set(
        lesson,
        `People have kept lines that it flags from ${count} of the last ${plural(commits.length, 'commit')}, such as ${source.path}:${line}.`,
      );
    }
  }
  return reasons;
}

/** Newest first. A merge stands for its branch. */
function commitsSince({ git }: Checkout, { guard, since }: Enforced, tip: string): Promise<string> {
  const limits = ['--first-parent', '--min-parents=1', `--max-count=${REPLAYED_COMMITS}`, `--since=${since}`];
  return git.text(['rev-list', '--ignore-missing', ...limits, tip, ...(guard.seen ? [`^${guard.seen}`] : []), '--']);
}

/** Each standing line is put down to the latest commit that wrote such a line. */
async function commitsThatWrote(matcher: Matcher, checkout: Checkout, standing: [Slip, ...Slip[]], commits: string[]) {
  const codeOf = ({ source, line }: Slip) => codeAt(source, line);
  const unclaimed = groupBy(standing, codeOf);
  const guards = [standing[0].of];
  let count = 0;
  for await (const { slips } of slipsOfCommits(checkout, openScanner(matcher, guards), { commits, guards })) {
    if (slips.filter((slip) => unclaimed.get(codeOf(slip))?.pop()).length > 0) count++;
  }
  return count;
}
