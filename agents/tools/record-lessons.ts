// The Memory agent's one tool. It tries each guard at once, so that the model can mend one that is refused.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import type { Admission } from '../../memory/guards/admission.ts';
import { type Guard, GuardRule } from '../../shapes/learning/guard.ts';
import { fingerprintOf, LessonText } from '../../shapes/learning/lesson.ts';
import type { Message, ToolCall } from '../../shapes/message.ts';
import { argumentsOf } from '../loop/arguments.ts';
import { exchangesIn, toSteps } from '../loop/history.ts';
import { definitionOf, type Tool } from '../loop/tool.ts';
import { joinParagraphs, renderPrompt } from '../prompt.ts';

const Entry = z.object({
  text: LessonText,
  replaces: z
    .union([z.string(), z.array(z.string())])
    .default([])
    .describe('The stored lessons that this merges or corrects'),
  paths: z
    .array(z.string().trim().min(1).max(200))
    .max(20)
    .default([])
    .describe('Globs of the files that it is for; none if it is for all'),
  guard: GuardRule.optional().describe('A rule that matches code which breaks the lesson'),
  cites: z.array(z.int()).default([]).describe('The numbers of the comments that it comes from'),
});
type Entry = z.output<typeof Entry>;

const editsOf = <Lesson extends z.ZodType>(lesson: Lesson) =>
  z.object({ lessons: z.array(lesson).default([]), retire: z.array(z.string()).default([]) });
const Edits = editsOf(Entry);
/** A guard that is no `{language, rule}` at all must not cost its lesson either. */
const Salvaged = editsOf(Entry.extend({ guard: Entry.shape.guard.catch(undefined) }));

export interface Recorded {
  add: { text: string; replaces: string[]; paths: string[]; guard: Guard | null; cites: number[] }[];
  retire: string[];
}

export interface Terms {
  /** Lessons and retirements together. */
  most: number;
  /** The stored lessons that are shown, by id, and whether each may be replaced or retired. */
  stored: Map<string, boolean>;
  /** There are several comments to cite. */
  cites: boolean;
  /** Absent when there is no code to try a guard on. */
  tryGuard?(guard: GuardRule, paths: string[]): Promise<Admission>;
}

const NO_PROOF: Admission = { admitted: false, reason: 'There was no code to prove it on.' };

export function recordLessons(terms: Terms) {
  const admissions = new Map<string, Admission>();
  const keyOf = ({ guard, paths }: Entry) => JSON.stringify([guard, paths]);

  async function admissionOf(entry: Entry): Promise<Admission | undefined> {
    if (!entry.guard) return undefined;
    const admission = admissions.get(keyOf(entry)) ?? (await terms.tryGuard?.(entry.guard, entry.paths)) ?? NO_PROOF;
    admissions.set(keyOf(entry), admission);
    return admission;
  }

  const unused = { ...(!terms.tryGuard && { guard: true as const }), ...(!terms.cites && { cites: true as const }) };
  const tool: Tool = {
    definition: definitionOf({
      name: 'record_lessons',
      description: 'Add, merge or retire lessons. Send an empty list when there is nothing to learn.',
      schema: editsOf(Entry.omit(unused)),
    }),
    replayable: true,
    async call(call) {
      const edits = argumentsOf(call, Edits);
      const fault = faultIn(edits, terms);
      if (fault) throw new Problem('invalid', fault);

      const refusals: string[] = [];
      // A model that sends a refused guard again has no better one.
      for (const entry of terms.tryGuard ? edits.lessons.filter((one) => !admissions.has(keyOf(one))) : []) {
        const admission = await admissionOf(entry);
        if (admission?.admitted === false)
          refusals.push(`The guard of "${entry.text}" is refused. ${admission.reason}`);
      }
      if (refusals.length === 0) return { content: 'Recorded.', ends: true };
      return { content: joinParagraphs(...refusals, renderPrompt('memory-mend')) };
    },
  };

  /** All that the conversation's calls have recorded, however it ended. Undefined if none was valid. */
  async function recordedIn(messages: readonly Message[]): Promise<Recorded | undefined> {
    const calls = toSteps(messages)
      .filter(({ reply }) => !reply.cutOff)
      .flatMap(exchangesIn)
      .flatMap(({ call }) => (call.name === tool.definition.name && salvage(call)) || [])
      .filter((edits) => !faultIn(edits, terms));
    if (calls.length === 0) return undefined;

    let entries: Entry[] = [];
    for (const { lessons } of calls) {
      const refused: Entry[] = [];
      for (const entry of entries) if ((await admissionOf(entry))?.admitted === false) refused.push(entry);
      entries = mended(entries, lessons, refused);
    }

    const add: Recorded['add'] = [];
    for (const entry of entries) {
      const guard = toGuard(entry.guard, await admissionOf(entry));
      add.push({ ...entry, replaces: replacedBy(entry), guard });
    }
    return { add, retire: [...new Set(calls.flatMap(({ retire }) => retire))] };
  }

  return { tool, recordedIn };
}

const replacedBy = ({ replaces }: Entry): string[] => [replaces].flat().filter(Boolean);

function faultIn({ lessons, retire }: z.output<typeof Edits>, { most, stored }: Terms): string | undefined {
  if (lessons.length + retire.length > most)
    return `Send at most ${most} lessons and retirements together. Keep the most useful.`;
  const named = [...retire, ...lessons.flatMap(replacedBy)];
  const unknown = named.find((id) => !stored.has(id));
  if (unknown) return `No stored lesson has the id "${unknown}". Use the ids in square brackets.`;
  const kept = named.find((id) => !stored.get(id));
  return kept && `A person keeps "${kept}", and only a person can replace or retire it. Leave it out.`;
}

function salvage(call: ToolCall): z.output<typeof Edits> | undefined {
  for (const schema of [Edits, Salvaged]) {
    try {
      return argumentsOf(call, schema);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  }
  return undefined;
}

/**
 * A later call may repeat every lesson, or only the mended one, or none. Each of its lessons takes the place of the one
 * with the same text, or else of one that it has left out and presumably words anew. One whose guard was admitted
 * needed no mending, and stays.
 */
function mended(earlier: Entry[], later: Entry[], refused: Entry[]): Entry[] {
  const twinIn = (entries: Entry[], { text }: Entry) =>
    entries.find((one) => fingerprintOf(one.text) === fingerprintOf(text));
  const missing = earlier.filter((entry) => !twinIn(later, entry));
  const leftOut = [...missing.filter((entry) => refused.includes(entry)), ...missing.filter(({ guard }) => !guard)];
  const hasSameGuard = (entry: Entry) => later.some(({ guard }) => isDeepStrictEqual(guard, entry.guard));
  const admitted = missing.filter((entry) => !leftOut.includes(entry) && !hasSameGuard(entry));
  const kept = later.map((entry) => {
    const twin = twinIn(earlier, entry);
    const first = twin ?? leftOut.shift();
    const cites = entry.cites.length > 0 ? entry.cites : (first?.cites ?? []);
    return {
      ...entry,
      cites,
      replaces: [entry, first ?? []].flat().flatMap(replacedBy),
      guard: entry.guard ?? twin?.guard,
    };
  });
  return [...admitted, ...kept, ...leftOut];
}

function toGuard(rule: GuardRule | undefined, admission: Admission | undefined): Guard | null {
  if (!rule || !admission) return null;
  if (admission.admitted) return admission.guard;
  // The rest of the reason tells the model how to mend the rule.
  const [why = ''] = admission.reason.split(/(?<=\.) |:\n|\n/);
  return { ...rule, enforced: false, why, replay: null };
}
