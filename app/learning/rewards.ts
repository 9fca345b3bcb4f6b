import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';
import { within } from '../../features/delivery/context.ts';
import { withEvidence } from '../../memory/lessons/evidence.ts';
import * as verdicts from '../../rewards/outcomes/verdict.ts';
import { RewardRecord, RewardSource } from '../../shapes/attempt.ts';
import { Lesson } from '../../shapes/learning/lesson.ts';
import { Run } from '../../shapes/run.ts';
import { defineOperation } from '../operation.ts';
import { ById, pageOf, pageQuery } from '../schemas.ts';

export const listRewards = defineOperation({
  name: 'listRewards',
  input: pageQuery({ runId: z.string().optional(), source: RewardSource.optional() }),
  output: pageOf(RewardRecord),
  run: async (query, { store, listing }) => store.attempts.rewards(await listing(query)),
});

const LONGEST_REASON = 10_000;
/** Clients of HTTP and MCP give up after a minute. */
const PATIENCE_MS = 45_000;

export const VerdictReason = z
  .string()
  .trim()
  .min(1, 'is blank. Say what was wrong, or leave it out.')
  .max(LONGEST_REASON, `is over ${LONGEST_REASON} characters. Shorten it.`)
  .describe("Why, in the person's own words. Burnish learns from it");

export const Verdict = closedObject({
  accepted: z.boolean('must be true or false.'),
  reason: VerdictReason.optional(),
}).meta({ id: 'Verdict' });

export const giveVerdict = defineOperation({
  name: 'giveVerdict',
  input: closedObject({ ...ById.shape, ...Verdict.shape }),
  output: Run.extend({
    learned: z.array(Lesson).describe('What the reason has taught'),
    learningFault: z.string().nullable().describe('Why it has yet to teach. The night tries again'),
  }).meta({ id: 'JudgedRun' }),
  async run({ id, accepted, reason }, { store, signal, onProgress, maker, requireRun, projectOfRun }) {
    await requireRun(id);
    const verdict = { accepted, by: maker() };
    if (!reason) return { ...(await verdicts.giveVerdict(store, id, verdict)), learned: [], learningFault: null };

    const project = await projectOfRun(id);
    const { giveReasonedVerdict } = await import('../../features/corrections/reason.ts');
    // Whoever watches the progress can stop the wait for themselves.
    const stop = onProgress ? signal : within(PATIENCE_MS, signal);
    const { lessonIds, fault } = await giveReasonedVerdict(project, { ...verdict, id, reason }, stop);
    const lessons = await Promise.all(
      lessonIds.map((lessonId) => store.lessons.get(lessonId, [project.repository.id])),
    );
    return {
      ...(await store.runs.get(id)),
      learned: lessons.map(({ lesson }) => withEvidence(lesson)),
      learningFault: fault,
    };
  },
});
