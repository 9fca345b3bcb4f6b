import { z } from 'zod';
import { requireModel } from '../config/models.ts';
import { Problem } from '../config/problem.ts';
import type { Document } from '../memory/recall/rules.ts';
import { charactersIn } from '../models/model.ts';
import type { Attempt, Duplicate, Review } from '../store/shapes/attempt.ts';
import type { Unchecked } from '../store/shapes/findings.ts';
import type { Stop } from '../store/shapes/run.ts';
import { clip } from '../workspace/shell/clip.ts';
import { describeRules, fitRules } from './briefing.ts';
import { describeCaveats } from './feedback.ts';
import { openAgent } from './loop/agent.ts';
import { takeTurn } from './loop/loop.ts';
import type { Session } from './loop/session.ts';
import { argumentsOf, defineTool, type Tool } from './loop/tool.ts';
import { bullets, fenced, firstLines, joinParagraphs, nameAndPlace, renderPrompt, section } from './prompt.ts';
import { readOnlyTools, type Workbench } from './tools/read-only.ts';

/** A pair of functions for the Reviewer to rule on. */
export interface Finding {
  pair: Duplicate;
  originalText: string;
}

export interface Submission {
  /** Names the conversation. */
  name: string;
  request: string;
  attempt: Attempt;
  diff: string;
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

const Rulings = z.array(z.object({ id: z.string().trim().toUpperCase(), reason: z.string().trim().min(1) }));
const Verdict = z.object({
  approved: z.boolean(),
  comments: z.array(z.object({ file: z.string(), line: z.number().int().optional(), text: z.string() })).default([]),
  dismiss: Rulings.default([]).describe('D ids that are not real duplicates'),
  confirm: Rulings.default([]).describe('S ids that the change rewrites'),
});

const MOST_STEPS = 15;

/** Has the Reviewer model read an attempt whose checks have passed. */
export async function askReviewer(
  session: Session,
  workbench: Workbench,
  submission: Submission,
): Promise<ReviewerEnd> {
  const duplicates = withIds('D', submission.duplicates);
  const suggestions = withIds('S', submission.suggestions);
  const tools = [...readOnlyTools(workbench), submitReview({ dismiss: duplicates, confirm: suggestions })];
  const agent = await openAgent(session, {
    role: 'reviewer',
    model: requireModel(session.models.reviewer),
    name: submission.name,
    tools,
    prompt: renderPrompt('reviewer'),
  });

  await agent.tell(
    'submission',
    joinParagraphs(
      describeRules(fitRules(submission.rules, Math.min(12_000, charactersIn(agent.answering(), 0.1)))),
      section('Request', submission.request),
      section("The author's summary", submission.attempt.summary),
      section(
        'Checks',
        bullets(Object.entries(submission.attempt.checks).map(([name, status]) => `${name}: ${status}`)),
      ),
      section('Caveats', bullets(describeCaveats(submission.attempt))),
      section('Diff', fenced(clip(submission.diff, charactersIn(agent.answering(), 0.35)))),
      section(
        'Not checked for duplicates',
        bullets(submission.unchecked.map(({ file, reason }) => `${file} (${reason})`)),
      ),
      section(
        'Duplicates, which block unless you dismiss them',
        ...describeFindings(duplicates, 'has the structure of', 80),
      ),
      section(
        'Similar helpers, which block only if you confirm them',
        ...describeFindings(suggestions, 'shares words with', 25),
      ),
    ),
  );

  const end = await takeTurn(agent, { lastTool: 'submit_review', maxSteps: MOST_STEPS });
  if (end.kind === 'stopped') return end;
  if (end.kind === 'stalled') {
    const reason = `No verdict: the Reviewer ${end.how} Set a stronger models.reviewer, then send a message to continue.`;
    return { kind: 'stopped', stop: { status: 'failed', reason } };
  }

  const { approved, comments, dismiss, confirm } = argumentsOf(end.call, Verdict);
  const dismissed = [...duplicates].flatMap(([id, { pair }]) => {
    const ruling = dismiss.find((other) => other.id === id);
    return ruling ? [{ duplicate: pair, reason: ruling.reason }] : [];
  });
  const standing = [
    ...[...duplicates].filter(([id]) => !dismiss.some((ruling) => ruling.id === id)),
    ...[...suggestions].filter(([id]) => confirm.some((ruling) => ruling.id === id)),
  ];
  return {
    kind: 'reviewed',
    review: { approved, comments, dismissed },
    duplicates: standing.map(([, { pair }]) => pair),
  };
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

function submitReview(known: Record<'dismiss' | 'confirm', Map<string, Finding>>): Tool {
  return defineTool({
    name: 'submit_review',
    description: 'Give your verdict. This ends the review.',
    schema: Verdict,
    async run(verdict) {
      for (const field of ['dismiss', 'confirm'] as const) {
        // Confirming a duplicate, or dismissing a suggestion, only says what holds anyway.
        const unknown = verdict[field].find(({ id }) => !known.dismiss.has(id) && !known.confirm.has(id));
        const ids = [...known[field].keys()].join(', ') || 'none';
        if (unknown)
          throw new Problem('invalid', `There is no ${unknown.id} to ${field}. The ids that you can ${field}: ${ids}.`);
      }
      const hasGrounds =
        verdict.comments.length + verdict.confirm.length > 0 || verdict.dismiss.length < known.dismiss.size;
      if (!verdict.approved && !hasGrounds)
        throw new Problem('invalid', 'A rejection needs a comment that says what to change.');
      return { content: 'Recorded.', ends: true };
    },
  });
}
