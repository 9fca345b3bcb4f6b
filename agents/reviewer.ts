import { requireModel } from '../config/models.ts';
import { plural } from '../config/words.ts';
import { type Group, groupDuplicates } from '../memory/duplicates/groups.ts';
import { charactersIn, type Model } from '../models/model.ts';
import type { Attempt, Duplicate, Place } from '../shapes/attempt.ts';
import type { Evasion } from '../shapes/check.ts';
import type { Unchecked } from '../shapes/code/findings.ts';
import type { SkippedGuard, Violation } from '../shapes/learning/guard.ts';
import type { Stop } from '../shapes/run.ts';
import { stopFor } from '../shapes/run.ts';
import type { ActiveLesson } from '../store/tables/lessons/lessons.ts';
import { clip } from '../workspace/shell/clip.ts';
import { copiesThat } from './duplicates.ts';
import { describeCaveats, describeSuppressions } from './feedback.ts';
import { describeLessons } from './lessons.ts';
import { openAgent } from './loop/agent.ts';
import { argumentsOf } from './loop/arguments.ts';
import { takeTurn } from './loop/loop.ts';
import type { Session } from './loop/session.ts';
import { bullets, fenced, firstLines, joinParagraphs, nameAndPlace, renderPrompt, section } from './prompt.ts';
import { describeRules, type ShownRule } from './rules.ts';
import { readOnlyTools, type Workbench } from './tools/read-only.ts';
import { applyVerdict, type Docket, type Ruling, submitReview, Verdict } from './tools/submit-review.ts';
import { describeSkipped, listViolations } from './violations.ts';

export interface Submission {
  /** Names the conversation. */
  name: string;
  request: string;
  attempt: Attempt;
  diff: string;
  /** All that the change adds, for any tool. */
  suppressions: Evasion[];
  rules: ShownRule[];
  lessons: ActiveLesson[];
  /** These stand unless dismissed. */
  duplicates: Duplicate[];
  /** These stand only if confirmed. */
  suggestions: Duplicate[];
  codeAt(original: Place): string;
  /** These stand unless dismissed. */
  violations: Violation[];
  lineAt(violation: Violation): string;
  skippedGuards: SkippedGuard[];
  /** Changed source files that the duplicate gate passed over. */
  unchecked: Unchecked[];
}

export type ReviewerEnd = ({ kind: 'reviewed' } & Ruling) | { kind: 'stopped'; stop: Stop };

const MOST_STEPS = 15;
/** The duplicates that are listed, whatever the window. A verdict has to give a reason for each that it dismisses. */
const MOST_LISTED = 50;
/** Of the Reviewer's window, for duplicates and then suggestions. */
const FINDINGS_SHARE = 0.25;

/** Has the Reviewer model read an attempt whose checks have passed. */
export async function askReviewer(
  session: Session,
  workbench: Workbench,
  submission: Submission,
): Promise<ReviewerEnd> {
  const model = requireModel(session.models.reviewer);
  const pairs = listFindings(submission, charactersIn(model, FINDINGS_SHARE));
  const broken = listViolations(submission.violations, submission.lineAt);
  const docket = { ...pairs.docket, violations: broken.byId, lessonIds: submission.lessons.map(({ id }) => id) };
  const agent = await openAgent(session, {
    role: 'reviewer',
    model,
    name: submission.name,
    tools: [...readOnlyTools(workbench), submitReview(docket)],
    prompt: renderPrompt('reviewer'),
  });

  await agent.tell(
    'submission',
    joinParagraphs(describeSubmission(submission, agent.answering()), broken.text, pairs.findings),
  );

  const end = await takeTurn(agent, { lastTool: 'submit_review', maxSteps: MOST_STEPS });
  if (end.kind === 'stopped') return end;
  if (end.kind === 'stalled') {
    const reason = `No verdict: the Reviewer ${end.how} Set a stronger models.reviewer, then send a message to continue.`;
    return { kind: 'stopped', stop: stopFor('error', reason) };
  }

  return { kind: 'reviewed', ...applyVerdict(argumentsOf(end.call, Verdict), docket) };
}

function describeSubmission(submission: Submission, model: Model): string {
  const { rules, lessons, request, attempt, diff, unchecked } = submission;
  return joinParagraphs(
    describeRules(rules, Math.min(12_000, charactersIn(model, 0.1))).text,
    describeLessons(lessons, { withIds: true }),
    section('Request', request),
    section("The author's summary", attempt.summary),
    section('Checks', bullets(Object.entries(attempt.checks).map(([name, status]) => `${name}: ${status}`))),
    section('Caveats', bullets(describeCaveats(attempt))),
    attempt.proven === false && renderPrompt('reviewer-unproven'),
    describeSuppressions(submission.suppressions),
    section('Diff', fenced(clip(diff, charactersIn(model, 0.35)))),
    section('Not checked by a guard, so check its lesson yourself', bullets(describeSkipped(submission.skippedGuards))),
    section('Not checked for duplicates', bullets(unchecked.map(({ file, reason }) => `${file} (${reason})`))),
  );
}

/** Gives an id to as many findings as fit into `room` characters, and describes them. */
export function listFindings(
  { duplicates, suggestions, codeAt }: Pick<Submission, 'duplicates' | 'suggestions' | 'codeAt'>,
  room: number,
): { docket: Pick<Docket, 'dismiss' | 'confirm' | 'unlisted'>; findings: string } {
  let left = room;
  function list(groups: Group[], { prefix, verbs, lines }: { prefix: string; verbs: [string, string]; lines: number }) {
    const listed = { byId: new Map<string, Group>(), texts: [] as string[] };
    for (const group of groups.slice(0, MOST_LISTED)) {
      const id = `${prefix}${listed.byId.size + 1}`;
      const [{ original }] = group;
      const heading = `${id}: ${copiesThat(group, verbs)} ${nameAndPlace(original)}`;
      const withCode = `${heading}\n${fenced(firstLines(codeAt(original), lines))}`;
      // The Reviewer can read an original that is only named, so the last of the room is kept for names.
      const text = left - withCode.length > room / 4 ? withCode : heading;
      if (text.length > left) break;
      left -= text.length;
      listed.byId.set(id, group);
      listed.texts.push(text);
    }
    return listed;
  }

  const groups = groupDuplicates(duplicates);
  const blocking = list(groups, { prefix: 'D', verbs: ['has the structure of', 'have the structure of'], lines: 80 });
  const similar = list(
    suggestions.map((pair) => [pair]),
    { prefix: 'S', verbs: ['shares words with', 'share words with'], lines: 25 },
  );
  const unlisted = groups.slice(blocking.byId.size).flat();
  const findings = joinParagraphs(
    section(
      'Duplicates, which block unless you dismiss them',
      ...blocking.texts,
      unlisted.length > 0 && `… and ${plural(unlisted.length, 'more duplicate')}, which you cannot dismiss.`,
    ),
    section('Similar helpers, which block only if you confirm them', ...similar.texts),
  );
  return { docket: { dismiss: blocking.byId, confirm: similar.byId, unlisted }, findings };
}
