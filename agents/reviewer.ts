import { requireModel } from '../config/models.ts';
import type { Document } from '../memory/recall/rules.ts';
import { charactersIn, type Model } from '../models/model.ts';
import type { Attempt, Duplicate, Review } from '../store/shapes/attempt.ts';
import type { Evasion } from '../store/shapes/check.ts';
import type { Unchecked } from '../store/shapes/code/findings.ts';
import type { Stop } from '../store/shapes/run.ts';
import { clip } from '../workspace/shell/clip.ts';
import { describeRules, fitRules } from './briefing.ts';
import { describeCaveats, describeSuppressions } from './feedback.ts';
import { openAgent } from './loop/agent.ts';
import { takeTurn } from './loop/loop.ts';
import type { Session } from './loop/session.ts';
import { argumentsOf } from './loop/tool.ts';
import { bullets, fenced, firstLines, joinParagraphs, nameAndPlace, renderPrompt, section } from './prompt.ts';
import { readOnlyTools, type Workbench } from './tools/read-only.ts';
import { applyVerdict, type Docket, type Finding, submitReview, Verdict } from './tools/submit-review.ts';

export interface Submission {
  /** Names the conversation. */
  name: string;
  request: string;
  attempt: Attempt;
  diff: string;
  /** All that the change adds, for any tool. */
  suppressions: Evasion[];
  rules: Document[];
  /** These stand unless dismissed. */
  duplicates: Finding[];
  /** These stand only if confirmed. */
  suggestions: Finding[];
  /** Changed source files that the duplicate gate passed over. */
  unchecked: Unchecked[];
}

export type ReviewerEnd =
  { kind: 'reviewed'; review: Review; duplicates: Duplicate[] } | { kind: 'stopped'; stop: Stop };

const MOST_STEPS = 15;

/** Has the Reviewer model read an attempt whose checks have passed. */
export async function askReviewer(
  session: Session,
  workbench: Workbench,
  submission: Submission,
): Promise<ReviewerEnd> {
  const docket = { dismiss: withIds('D', submission.duplicates), confirm: withIds('S', submission.suggestions) };
  const agent = await openAgent(session, {
    role: 'reviewer',
    model: requireModel(session.models.reviewer),
    name: submission.name,
    tools: [...readOnlyTools(workbench), submitReview(docket)],
    prompt: renderPrompt('reviewer'),
  });

  await agent.tell('submission', describeSubmission(submission, docket, agent.answering()));

  const end = await takeTurn(agent, { lastTool: 'submit_review', maxSteps: MOST_STEPS });
  if (end.kind === 'stopped') return end;
  if (end.kind === 'stalled') {
    const reason = `No verdict: the Reviewer ${end.how} Set a stronger models.reviewer, then send a message to continue.`;
    return { kind: 'stopped', stop: { status: 'failed', reason } };
  }

  return { kind: 'reviewed', ...applyVerdict(argumentsOf(end.call, Verdict), docket) };
}

function describeSubmission(submission: Submission, docket: Docket, model: Model): string {
  const { rules, request, attempt, diff, unchecked } = submission;
  return joinParagraphs(
    describeRules(fitRules(rules, Math.min(12_000, charactersIn(model, 0.1)))),
    section('Request', request),
    section("The author's summary", attempt.summary),
    section('Checks', bullets(Object.entries(attempt.checks).map(([name, status]) => `${name}: ${status}`))),
    section('Caveats', bullets(describeCaveats(attempt))),
    describeSuppressions(submission.suppressions),
    section('Diff', fenced(clip(diff, charactersIn(model, 0.35)))),
    section('Not checked for duplicates', bullets(unchecked.map(({ file, reason }) => `${file} (${reason})`))),
    section(
      'Duplicates, which block unless you dismiss them',
      ...describeFindings(docket.dismiss, 'has the structure of', 80),
    ),
    section(
      'Similar helpers, which block only if you confirm them',
      ...describeFindings(docket.confirm, 'shares words with', 25),
    ),
  );
}

function withIds(prefix: string, findings: Finding[]): Map<string, Finding> {
  return new Map(findings.map((finding, i) => [`${prefix}${i + 1}`, finding]));
}

function describeFindings(findings: Map<string, Finding>, relation: string, lines: number): string[] {
  return [...findings].map(
    ([id, { pair, originalText }]) =>
      `${id}: ${nameAndPlace(pair)} ${relation} ${nameAndPlace(pair.original)}\n${fenced(firstLines(originalText, lines))}`,
  );
}
