// What is recalled for a request. A run, `brief` and the MCP tools all gather it here.
import type { Recalled } from '../agents/briefing-budget.ts';
import { listScoped } from '../agents/rules.ts';
import type { Memory } from '../memory/memory.ts';
import { conventionsAt } from '../memory/recall/conventions/conventions.ts';
import { lessonsToBrief } from '../memory/recall/lessons.ts';
import type { Topic } from '../memory/recall/relevance.ts';
import { isStanding, type Rule } from '../memory/rules/rules.ts';
import type { ActiveLesson } from '../store/tables/lessons/lessons.ts';
import type { RolloutRecord } from './record.ts';
import { targetOf, type Workspace } from './workspace.ts';

export interface Sources extends Workspace {
  memory: Memory;
  record: Pick<RolloutRecord, 'lessons' | 'isDisowned'>;
  warn(text: string): unknown;
}

export interface Occasion {
  request: string;
  commit: string;
  /** What the reader opens cannot be seen, so nothing can wait until it touches a file. */
  isOutside: boolean;
  /** Even the notes come from `commit`, and not from the target and the checkout. */
  isSealed?: boolean;
  /** The request holds its own example to follow. */
  hasExample?: boolean;
}

export const NOTHING: Recalled = {
  rules: [],
  lessons: [],
  entries: [],
  files: [],
  precedents: [],
  companions: [],
  conventions: [],
  helpers: [],
};

const LIKELY_FILES = 8;
/** Of the likely files, those that are sure enough to say what changes with them. */
const SUREST_FILES = 2;

export async function gather(sources: Sources, occasion: Occasion): Promise<Recalled> {
  const { memory, repository, record } = sources;
  const { request, commit, isOutside } = occasion;
  const rules = await gatherRules(sources, occasion);
  const { files, precedents, helpers } = await memory.locate({ commit, request, limit: LIKELY_FILES });
  const lessons = await record.lessons();
  const likely = files.map(({ file }) => file);
  const nearby = helpers.map(({ text }) => text).join('\n');

  async function findExample() {
    const exemplar = await memory.examples.exemplar(commit, request);
    if (exemplar || occasion.hasExample) return exemplar;
    const target = await targetOf(sources);
    return memory.examples.precedent({ commit, precedents, target, lessons, isDisowned: record.isDisowned });
  }

  const [advice, conventions, example, companions] = await Promise.all([
    gatherAdvice(
      sources,
      { request, files: likely, nearby },
      { active: lessons, isOutside, at: occasion.isSealed ? commit : undefined },
    ),
    conventionsAt({ ...sources, git: repository.git, history: memory.history }, { commit, request, likely }),
    findExample(),
    // Burnish's own Coder hears of these at `finish`, for the files that it has really changed.
    isOutside ? memory.history.companions(commit, likely.slice(0, SUREST_FILES)) : [],
  ]);
  // Before it is cut, since half a secret would not be recognised.
  const scrubbed = example && { ...example, text: sources.scrub(example.text) };
  return { ...advice, rules, files, precedents, companions, helpers, conventions, example: scrubbed };
}

export async function gatherRules(
  { memory, warn }: Sources,
  { commit, request, isOutside }: Occasion,
): Promise<Rule[]> {
  const rules = await memory.rules(commit, { reader: 'coder', request });
  for (const { warning } of rules) if (warning) await warn(warning);
  return isOutside ? listScoped(rules) : rules.filter(isStanding);
}

/** The lessons and the team's notes. They need no index, and no commit. */
export async function gatherAdvice(
  sources: Sources,
  topic: Topic,
  { active, isOutside, at }: { active: ActiveLesson[]; isOutside: boolean; at?: string },
): Promise<Pick<Recalled, 'lessons' | 'entries'>> {
  const { memory, warn } = sources;
  const { request } = topic;
  const cosines = await memory.nearness(
    active.map(({ text }) => text),
    request,
  );
  return {
    lessons: lessonsToBrief(active, { ...topic, cosines }, { isOutside }),
    entries: await (at
      ? memory.documents.recallAt(at, request, warn)
      : memory.documents.recall(await targetOf(sources), request, warn)),
  };
}
