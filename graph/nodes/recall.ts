import { composeBriefing, fitToBudget } from '../../agents/briefing.ts';
import { askForPlan } from '../../agents/planner.ts';
import { charactersIn } from '../../models/model.ts';
import { baselineOf } from '../../workspace/checks/baseline.ts';
import type { RunContext } from '../context.ts';
import type { Update } from '../state.ts';
import { coderOf } from './code.ts';

/** About 6,000 tokens, or less for a model with a small window. */
const RECALL_CHARACTERS = 24_000;
const WINDOW_SHARE = 0.2;
const HELPERS = 5;

/** Briefs the Coder with the rules, lessons, helpers and example that bear on the request, and any Planner's plan. */
export async function recall(context: RunContext): Promise<Update> {
  const { store, runId, memory, files, checks, settings, runtime, log } = context;
  const coder = await coderOf(context);
  if (coder.isBriefed()) return {};

  const run = await store.runs.row(runId);
  const { prompt, base, acceptance } = run;
  const helpers = await memory.search({ tree: base, query: prompt, limit: HELPERS, helpersOnly: true });
  const found = {
    rules: await memory.rules(base),
    lessons: await memory.lessons(prompt),
    helpers,
    example: await memory.examples.nearest(base, prompt),
  };
  const recalled = fitToBudget(found, Math.min(RECALL_CHARACTERS, charactersIn(context.models.coder, WINDOW_SHARE)));
  const task = {
    ...settings.checks,
    prompt,
    switches: run,
    files: await files.list(),
    acceptance: acceptance.map((file) => file.path),
    commands: checks.commands,
    baseline: await baselineOf(base, context),
    isolation: runtime.isolation.kind,
  };

  await store.lessons.noteUses(
    runId,
    recalled.lessons.map((lesson) => lesson.id),
  );
  const plan = await askForPlan(context, context, composeBriefing(task, recalled));
  await coder.brief(composeBriefing({ ...task, plan }, recalled));
  await log.event({
    type: 'recalled',
    rules: recalled.rules.map((rule) => rule.path),
    lessons: recalled.lessons.map(({ id, text }) => ({ id, text })),
    helpers: recalled.helpers.map(({ file, symbol, startLine, endLine }) => ({ file, symbol, startLine, endLine })),
  });
  return {};
}
