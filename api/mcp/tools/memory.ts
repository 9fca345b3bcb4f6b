import { z } from 'zod';
import { joinParagraphs } from '../../../agents/prompt.ts';
import * as recalling from '../../../app/code/brief.ts';
import * as notes from '../../../app/code/notes.ts';
import { addAgentLesson } from '../../../app/learning/lessons.ts';
import { giveVerdict, VerdictReason } from '../../../app/learning/rewards.ts';
import { closedObject } from '../../../config/validation.ts';
import { plural } from '../../../config/words.ts';
import { Brief, Note } from '../../../shapes/brief.ts';
import { Lesson, LessonText } from '../../../shapes/learning/lesson.ts';
import { Outcome } from '../../../shapes/outcome.ts';
import { type Call, defineMcpTool, READS, RECORDS } from '../tool.ts';
import { RunId } from './runs.ts';

const ShortLesson = Lesson.pick({ id: true, text: true });

export const brief = defineMcpTool({
  name: 'brief',
  title: 'Get a briefing for a task',
  scope: 'read',
  description:
    "Get what to know before a change to this repository: the team's corrections, lessons, rules and conventions, the files that it will probably touch, similar past commits, and helpers to reuse. Call it before you start.",
  annotations: READS,
  input: closedObject({ request: recalling.BriefRequest.shape.request, ref: recalling.BriefRequest.shape.ref }),
  output: z.object(Brief.shape),
  async run(input, call) {
    const warnings: string[] = [];
    const data = await recalling.brief.run({ ...input, forAgent: true }, collecting(warnings, call));
    return { text: joinParagraphs(data.text || 'Nothing that Burnish knows bears on that.', ...warnings), data };
  },
});

export const recallLessons = defineMcpTool({
  name: 'recall_lessons',
  title: 'Recall lessons',
  scope: 'read',
  description:
    "Get only what this team has learnt that bears on a task: corrections, lessons from earlier changes, and entries of learnings.md and the team's other notes. brief gives these too.",
  annotations: READS,
  input: recalling.recallLessons.input,
  output: z.object({ lessons: z.array(ShortLesson), notes: z.array(Note) }),
  async run(input, call) {
    const warnings: string[] = [];
    const { text, ...data } = await recalling.recallLessons.run(input, collecting(warnings, call));
    return { text: joinParagraphs(text || 'No lesson or note bears on that.', ...warnings), data };
  },
});

function collecting(warnings: string[], call: Call): Call {
  return { ...call, onWarning: (text) => warnings.push(text) };
}

export const feedbackStore = defineMcpTool({
  name: 'feedback_store',
  title: 'Record a lesson or an outcome',
  scope: 'admin',
  description:
    "Record a lesson for all later work on this repository (give lesson), or the user's verdict on a Burnish run (give runId and accepted), or both. Record how your own work went as a lesson. A verdict counts as the user's word, so give only one that the user has stated.",
  annotations: RECORDS,
  input: z
    .strictObject(
      {
        lesson: LessonText.optional().describe('What to do and when, in a sentence or two that stand alone'),
        runId: RunId.optional(),
        accepted: z.boolean().optional().describe("Whether the user accepts that run's change"),
        reason: VerdictReason.optional().describe("Why, in the user's own words. Burnish learns from it"),
      },
      'It takes only lesson (text), runId, accepted (true or false) and reason. Word the outcome of your own work as a lesson.',
    )
    .refine(
      ({ runId, accepted }) => (runId === undefined) === (accepted === undefined),
      'Give runId and accepted together.',
    )
    .refine(({ runId, reason }) => runId || !reason, 'Give reason only with runId and accepted.')
    .refine((args) => Object.keys(args).length > 0, 'Give lesson, or runId and accepted.'),
  output: z.object({
    lesson: ShortLesson.optional(),
    outcome: Outcome.optional(),
    learned: z.array(ShortLesson).optional().describe('What the reason has taught'),
    learningFault: z.string().optional().describe('Why it has yet to teach'),
  }),
  async run({ lesson: text, runId, accepted = false, reason }, call) {
    const judged = runId ? await giveVerdict.run({ id: runId, accepted, reason }, call) : undefined;
    const learningFault = judged?.learningFault ?? undefined;
    const lesson = text ? await addAgentLesson.run({ text }, call) : undefined;
    return {
      text: joinParagraphs(
        judged && `Run ${judged.id} is recorded as ${accepted ? 'accepted' : 'rejected'}.`,
        ...(judged?.learned ?? []).map(({ id, text }) => `Its reason taught lesson ${id}: ${text}`),
        learningFault && `The reason is stored, and the night will learn from it. ${learningFault}`,
        lesson && `Lesson ${lesson.id} is recorded: ${lesson.text}`,
      ),
      data: { lesson, outcome: judged?.outcome, learned: reason ? judged?.learned : undefined, learningFault },
    };
  },
});

export const docEmbedder = defineMcpTool({
  name: 'doc_embedder',
  title: "Embed the team's notes",
  scope: 'submit',
  description:
    'Embed the notes that recall_lessons searches, as they are saved: learnings.md, CHANGELOG.md, and the files that "documents" in burnish.json names. Call it after you edit one, to see that its entries were read.',
  annotations: RECORDS,
  input: notes.embedNotes.input,
  output: notes.embedNotes.output,
  async run(input, call) {
    const data = await notes.embedNotes.run(input, call);
    const counts = `The notes hold ${plural(data.entries, 'entry', 'entries')}: ${data.embedded} newly embedded, ${data.forgotten} forgotten.`;
    const remedy = data.entries === 0 && 'Write learnings.md, or name other files under "documents" in burnish.json.';
    return { text: joinParagraphs(counts, remedy), data };
  },
});
