import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import type { Group } from '../../memory/duplicates/groups.ts';
import type { Duplicate, Review } from '../../shapes/attempt.ts';
import type { Violation } from '../../shapes/learning/guard.ts';
import { defineTool, type Tool } from '../loop/tool.ts';
import type { Violations } from '../violations.ts';

/** What the Reviewer rules on. */
export interface Docket {
  /** By id, the duplicates that it may dismiss. */
  dismiss: Map<string, Group>;
  /** By id, the suggestions that it may confirm. */
  confirm: Map<string, Group>;
  /** The duplicates for which its window has no room. They stand. */
  unlisted: Duplicate[];
  /** By id, the violations that it may dismiss. */
  violations: Map<string, Violations>;
  /** Of the lessons that it was shown. */
  lessonIds: string[];
}

/** A review, and what stands after it. */
export interface Ruling {
  review: Review;
  duplicates: Duplicate[];
  violations: Violation[];
}

const Rulings = z.array(z.object({ id: z.string().trim().toUpperCase(), reason: z.string().trim().min(1) }));
export const Verdict = z.object({
  approved: z.boolean(),
  comments: z
    .array(
      z.object({
        file: z.string(),
        line: z.number().int().optional(),
        text: z.string(),
        lessonId: z.string().optional().describe('The lesson that the line goes against, if any'),
      }),
    )
    .default([]),
  dismiss: Rulings.default([]).describe(
    'D ids that are not real duplicates, and G ids that do not go against their lesson',
  ),
  confirm: Rulings.default([]).describe('S ids that the change rewrites'),
});
type Verdict = z.infer<typeof Verdict>;

export function submitReview(docket: Docket): Tool {
  return defineTool({
    name: 'submit_review',
    description: 'Give your verdict. This ends the review.',
    schema: Verdict,
    async run(verdict) {
      requireKnownIds(verdict, docket);
      const { duplicates, violations } = applyVerdict(verdict, docket);
      const hasGrounds = verdict.comments.length + duplicates.length + violations.length > 0;
      if (verdict.approved || hasGrounds) return { content: 'Recorded.', ends: true };
      throw new Problem('invalid', 'A rejection needs a comment that says what to change.');
    },
  });
}

export function applyVerdict({ approved, comments, dismiss, confirm }: Verdict, docket: Docket): Ruling {
  const duplicates = sortOut(docket.dismiss, dismiss);
  const violations = sortOut(docket.violations, dismiss);
  const confirmed = sortOut(docket.confirm, confirm).named.map(({ item }) => item);
  const dismissedViolations = violations.named.map(({ item, reason }) => ({ violation: item, reason }));
  return {
    review: {
      approved,
      // A comment holds without its lesson, so a wrong id is not worth another call.
      comments: comments.map(({ lessonId, ...comment }) =>
        lessonId && docket.lessonIds.includes(lessonId) ? { ...comment, lessonId } : comment,
      ),
      dismissed: duplicates.named.map(({ item, reason }) => ({ duplicate: item, reason })),
      ...(dismissedViolations.length > 0 && { dismissedViolations }),
    },
    duplicates: [...duplicates.others, ...confirmed, ...docket.unlisted],
    violations: violations.others,
  };
}

/** The items whose id the rulings name, each with its reason, and the others. */
function sortOut<Item>(byId: Map<string, Item[]>, rulings: z.infer<typeof Rulings>) {
  const named: { item: Item; reason: string }[] = [];
  const others: Item[] = [];
  for (const [id, items] of byId) {
    const reason = rulings.find((ruling) => ruling.id === id)?.reason;
    for (const item of items) {
      if (reason) named.push({ item, reason });
      else others.push(item);
    }
  }
  return { named, others };
}

function requireKnownIds(verdict: Verdict, docket: Docket): void {
  for (const field of ['dismiss', 'confirm'] as const) {
    // Confirming a duplicate or a violation, or dismissing a suggestion, only says what holds anyway.
    const unknown = verdict[field].find(
      ({ id }) => ![docket.dismiss, docket.confirm, docket.violations].some((ids) => ids.has(id)),
    );
    if (!unknown) continue;
    const ids =
      [...docket[field].keys(), ...(field === 'dismiss' ? docket.violations.keys() : [])].join(', ') || 'none';
    throw new Problem('invalid', `There is no ${unknown.id} to ${field}. The ids that you can ${field}: ${ids}.`);
  }
}
