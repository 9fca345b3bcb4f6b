import { joinParagraphs } from '../../agents/prompt.ts';
import { askReviewer, type ReviewerEnd } from '../../agents/reviewer.ts';
import { describeSkipped } from '../../agents/violations.ts';
import { codeReader } from '../../memory/duplicates/code-reader.ts';
import { lineReader } from '../../memory/guards/violations.ts';
import type { Attempt } from '../../shapes/attempt.ts';
import { isSuppression } from '../../shapes/check.ts';
import { isMerge } from '../../shapes/footing.ts';
import { stopFor } from '../../shapes/run.ts';
import type { ActiveLesson } from '../../store/tables/lessons/lessons.ts';
import { evasionsAdded } from '../../workspace/checks/evasions/evasions.ts';
import { visibleDiff } from '../../workspace/git/diff.ts';
import { treeOf } from '../../workspace/git/refs.ts';
import { ciNoteForReviewer } from '../ci.ts';
import { noteForReviewer } from '../footing.ts';
import { type Judged, reachVerdict, weigh } from '../judge/judge.ts';
import { isGreen } from '../judge/verify.ts';
import { reviewLessons } from '../lessons.ts';
import type { Update } from '../pipeline.ts';
import { fullRequest, judgedOn, latestAttempt } from '../record.ts';
import type { Rollout } from '../rollout.ts';
import { reviewRules } from '../rules.ts';

const MOST_SUGGESTIONS = 15;
/** New functions for which suggestions are sought. Some have none. */
const MOST_LOOKED_UP = 50;
const MOST_UNCHECKED = 30;
const NOT_CODE = /\.(md|txt|rst|json|ya?ml|toml|lock|snap)$/i;

/** The judge's second stage gives the attempt its verdict and its reward. If the checks passed, any Reviewer has a say. */
export async function review(rollout: Rollout): Promise<Update> {
  const { spec, record, memory, settings } = rollout;
  const { base } = spec;
  const progress = await record.progress();
  let attempt = latestAttempt(progress);

  if (!attempt.reward) {
    const range = { from: attempt.parent, to: attempt.commit };
    const isRead = isGreen(attempt) && rollout.session.models.reviewer !== undefined;
    const lessons = await record.lessons();
    const terms = {
      baselineScope: rollout.baselineScope,
      ...gateTerms(rollout),
      // A merge is judged whole, and is not to answer for what was on the branch before.
      gateBase: isMerge(progress.footing) ? progress.footing?.parents[0] : spec.scope?.gateBase,
      guards: lessons,
      earlier: await earlierTries(rollout, attempt, judgedOn(attempt.parent, progress)),
    };
    const verdict = await reachVerdict(rollout, { ...range, verification: attempt }, terms);
    for (const text of describeSkipped(verdict.skippedGuards)) await rollout.log.event({ type: 'warning', text });
    const reading = isRead ? await critique(rollout, attempt, verdict, lessons) : undefined;
    if (reading?.kind === 'stopped') return { stop: reading.stop };

    const others = await record.otherRuns();
    const { duplicates, violations } = reading ?? verdict.evidence;
    const { accepted, reward } = weigh({ ...verdict.evidence, duplicates, violations }, terms, settings.rewards);
    attempt = await record.saveVerdict(attempt, {
      accepted: accepted && (reading?.review.approved ?? true),
      duplicates,
      violations,
      unmerged: await memory.unmergedTwins(range, { base, others }),
      review: reading?.review ?? null,
      reward,
    });
  }

  await record.noteAttempt(attempt.number);
  return attempt.accepted ? { stop: stopFor('accepted') } : {};
}

export function gateTerms({ spec, session }: Rollout) {
  return { trusted: spec.base, mostSuggestions: session.models.reviewer ? MOST_LOOKED_UP : 0 };
}

/** The same files, submitted again once a person has allowed what stood against them, are not another try. */
async function earlierTries(rollout: Rollout, { commit }: Attempt, earlier: Attempt[]): Promise<Attempt[]> {
  const { git } = rollout.repository;
  if (earlier.length === 0) return [];
  const [own, ...trees] = await Promise.all(
    [commit, ...earlier.map((other) => other.commit)].map((id) => treeOf(git, id)),
  );
  return earlier.filter((_, index) => trees[index] !== own);
}

async function critique(
  rollout: Rollout,
  attempt: Attempt,
  findings: Judged,
  lessons: ActiveLesson[],
): Promise<ReviewerEnd> {
  const { spec, record, session, repository, isHidden } = rollout;
  const { number, parent, commit } = attempt;
  const { duplicates, violations } = findings.evidence;
  // Every new function's best candidate comes before any function's second.
  const ranked = findings.suggestions.flatMap(({ candidates, ...copy }) =>
    candidates.map(({ similarity, ...original }, rank) => ({ pair: { ...copy, similarity, original }, rank })),
  );
  const suggestions = ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ pair }) => pair);
  const range = { from: parent, to: commit };
  const diff = await visibleDiff(repository.git, range, isHidden);

  return askReviewer(session, rollout, {
    name: `reviewer/${spec.round}/${number}/${commit}`,
    request: joinParagraphs(
      await fullRequest(spec, record),
      noteForReviewer((await record.progress()).footing),
      await ciNoteForReviewer(record),
    ),
    attempt,
    diff,
    suppressions: (await evasionsAdded(repository.git, range, (file) => !isHidden(file))).filter(isSuppression),
    rules: await reviewRules(rollout, range),
    lessons: await reviewLessons(rollout, lessons, { ...range, diff }),
    unchecked: findings.unchecked
      .filter(({ file, reason }) => reason !== 'hidden' && reason !== 'test' && !NOT_CODE.test(file))
      .slice(0, MOST_UNCHECKED),
    duplicates,
    suggestions,
    codeAt: await codeReader(repository.git, range, [...duplicates, ...suggestions]),
    violations,
    skippedGuards: findings.skippedGuards,
    lineAt: await lineReader(repository.git, commit, violations),
  });
}
