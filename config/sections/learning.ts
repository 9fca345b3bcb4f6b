import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const LESSON_SETTINGS = {
  lessons: closedObject({
    holdout: z
      .number()
      .min(0)
      .max(1)
      .default(0.2)
      .describe('The share of runs from which an unproven lesson is withheld'),
    budget: z
      .number()
      .int()
      .min(1)
      .default(200)
      .describe('The most lessons that are active at once, not counting corrections'),
    signalsPerNight: z
      .number()
      .int()
      .min(0)
      .default(10)
      .describe('The most edits, reverts and left-over corrections that a night shows to the Memory model'),
  })
    .prefault({})
    .describe('What Burnish learns from its runs'),
  documents: z
    .array(z.string().trim().min(1))
    .default([])
    .describe('Globs of files that are recalled like `learnings.md` and `changelog.md`'),
};

export const OUTCOME_SETTINGS = {
  outcomes: closedObject({
    satisfaction: z.boolean().default(true).describe("Whether a model judges the user's satisfaction"),
  })
    .prefault({})
    .describe('What happens to a change after its run'),
};

export const EVAL_SETTINGS = {
  evals: closedObject({
    testShare: z
      .number()
      .min(0)
      .max(1)
      .default(0.5)
      .describe('The share of new tasks that is held out. Comparisons are decided on those alone'),
    fromRuns: z
      .boolean()
      .default(true)
      .describe('Whether the nightly job makes a training task of each proven run, in the suite `runs`'),
  })
    .prefault({})
    .describe('Suites of eval tasks'),
};
