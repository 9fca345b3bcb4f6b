import { z } from 'zod';

const AstGrepRule = z.record(z.string(), z.unknown());

export const GuardRule = z.object({
  language: z.string().describe('javascript, typescript, tsx, python, go, rust or java'),
  rule: AstGrepRule.describe('An ast-grep rule, such as {"pattern": "console.log($$$)"}'),
  constraints: z
    .record(z.string(), AstGrepRule)
    .optional()
    .describe('A rule for each metavariable, named without its $, such as {"ARG": {"kind": "string"}}'),
  utils: z.record(z.string(), AstGrepRule).optional().describe('Rules by name, for `matches` to refer to'),
});
export type GuardRule = z.infer<typeof GuardRule>;

export const Violation = z
  .object({
    lessonId: z.string(),
    file: z.string(),
    line: z.number().int(),
    text: z.string().describe("The lesson's text"),
  })
  .meta({ id: 'Violation' });
export type Violation = z.infer<typeof Violation>;

export const SkippedGuard = z
  .object({ lessonId: z.string(), file: z.string(), text: Violation.shape.text, reason: z.string() })
  .meta({ id: 'SkippedGuard' });
export type SkippedGuard = z.infer<typeof SkippedGuard>;

export const Replay = z
  .object({
    commits: z.number().int().describe('How many were replayed'),
    flaggedCommits: z.number().int(),
    flagged: z.array(z.object({ commit: z.string(), file: z.string(), line: z.number().int(), code: z.string() })),
  })
  .describe('What the guard would have flagged in the latest commits');
export type Replay = z.infer<typeof Replay>;

export const Guard = GuardRule.extend({
  enforced: z.boolean().describe('One that is not enforced is only advice'),
  why: z.string().nullable().describe('Why it is not enforced'),
  since: z.string().optional().describe('When it was last enforced. Only what happened later counts against it'),
  seen: z.string().optional().describe('The commit up to which history does not count against it'),
  replay: Replay.nullable(),
}).meta({ id: 'Guard' });
export type Guard = z.infer<typeof Guard>;

/** A guard's name in SARIF, in exported rules and in `ast-grep-ignore` comments. */
export const ruleIdOf = (lessonId: string): string => `burnish-${lessonId}`;
