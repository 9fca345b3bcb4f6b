import { firstFew } from '../config/words.ts';
import type { Entry } from '../memory/documents/read.ts';
import type { Companion } from '../memory/history/companions.ts';
import type { Precedent } from '../memory/history/history.ts';
import type { SearchResult } from '../memory/search/search.ts';
import type { Convention } from '../shapes/brief.ts';
import type { Switches } from '../shapes/run.ts';
import { oneLine } from '../workspace/shell/clip.ts';
import type { Fitted } from './briefing-budget.ts';
import { describeLessons } from './lessons.ts';
import { bullets, fenced, joinParagraphs, renderPrompt, section } from './prompt.ts';
import { describeSurroundings, type Surroundings } from './surroundings.ts';
import { describeFiles } from './tools/list-files.ts';
import { describeResult } from './tools/vector-search.ts';

export interface Task extends Surroundings {
  prompt: string;
  files: string[];
  acceptance: string[];
  switches: Partial<Switches>;
  plan?: string;
}

export const HELPER_LINES = 12;

/** How each kind of thing that was recalled is put. */
export const LINES = {
  file: ({ file, why }: { file: string; why: string }) => `${file}: ${why}`,
  precedent: ({ commit, subject, files }: Precedent) =>
    `${commit.slice(0, 7)} ${oneLine(subject, 120)}${files.length > 0 ? ` (${firstFew(files, 5)})` : ''}`,
  companion: ({ file, with: other, together, of }: Companion) =>
    `${file} changed in ${together} of the last ${of} commits to ${other}`,
  convention: ({ kind, source, text }: Convention) => (kind === 'guide' ? `(${source}) ${text}` : text),
  entry: ({ path, context, text }: Pick<Entry, 'path' | 'context' | 'text'>) =>
    `(${[path, ...context].join(' > ')}) ${text}`,
  helper: (helper: SearchResult) => describeResult(helper, HELPER_LINES),
};

/** The Coder's first message. The request comes last, where a model attends to it best. */
export function composeBriefing(task: Task, recalled: Fitted): string {
  return joinParagraphs(
    recalled.rules.text,
    section('Files', describeFiles(task.files, 40)),
    describeSurroundings(task),
    describeRecalled(recalled),
    section(
      'Acceptance tests',
      task.acceptance.length > 0 && 'These are in place and must pass. You cannot change them.',
      bullets(task.acceptance),
    ),
    describeAllowances(task.switches),
    section('Plan', task.plan && renderPrompt('coder-plan', { plan: task.plan })),
    section('Request', task.prompt),
  );
}

/** All but the rules. What people have said comes after the evidence, and so nearest to the request. */
export function describeRecalled(recalled: Fitted): string {
  const { files, companions, precedents, helpers, example, conventions, entries, lessons, omitted } = recalled;
  return joinParagraphs(
    section(
      'Files that the request may touch',
      bullets([...files.map(LINES.file), ...companions.map(LINES.companion)]),
    ),
    section('Similar past commits', bullets(precedents.map(LINES.precedent))),
    section('Existing code that may be of use', ...helpers.map(LINES.helper)),
    section('An example to follow in style', example && `${example.title}\n${fenced(example.text)}`),
    section('Conventions', bullets(conventions.map(LINES.convention))),
    describeLessons(lessons, { omitted: omitted.corrections }),
    section("From the team's notes", bullets(entries.map(LINES.entry)), describeOmitted(omitted.entries)),
  );
}

export function describeAllowances({ allowLostTests, allowCheckChanges }: Partial<Switches>): string {
  return section(
    'Allowed by the user',
    allowLostTests && 'You may remove or skip the tests that the request makes obsolete.',
    allowCheckChanges && "You may change the checks' configuration, or suppress a rule, where the request needs it.",
  );
}

function describeOmitted(omitted: Entry[]): string {
  const files = firstFew([...new Set(omitted.map(({ path }) => path))], 3);
  return omitted.length > 0 ? `[… ${omitted.length} more, less relevant, left out of ${files}]` : '';
}
