import { z } from 'zod';
import { describeRecalled, HELPER_LINES } from '../../agents/briefing.ts';
import { BRIEFING_CHARACTERS, fitToBudget } from '../../agents/briefing-budget.ts';
import { firstLines, joinParagraphs } from '../../agents/prompt.ts';
import { scrubJson } from '../../config/secrets/scrub.ts';
import { closedObject } from '../../config/validation.ts';
import { FeatureRequest, Ref } from '../../features/requests/shapes.ts';
import { gather, gatherAdvice, NOTHING, type Sources } from '../../graph/gather.ts';
import { targetOf } from '../../graph/workspace.ts';
import { isDisowned } from '../../jobs/disowned.ts';
import { isStanding } from '../../memory/rules/rules.ts';
import { Brief, Note } from '../../shapes/brief.ts';
import { resolveCommit } from '../../workspace/git/refs.ts';
import type { Scope } from '../context.ts';
import { defineOperation } from '../operation.ts';
import { memoryOf } from './memory.ts';

export const BriefRequest = closedObject({
  request: FeatureRequest.shape.prompt.describe('The change to be made, in words'),
  ref: Ref.optional().describe('Use no code, history, rule or note that this commit cannot reach'),
  repo: FeatureRequest.shape.repo,
}).meta({ id: 'BriefRequest' });

/** What a run would recall for a request, before any lesson is withheld. It needs no model, and records nothing. */
export const brief = defineOperation({
  name: 'brief',
  input: closedObject({
    ...BriefRequest.shape,
    /** For another agent, which works on the checkout and not on the target. */
    forAgent: z.boolean().optional(),
  }),
  output: Brief,
  async run({ request, ref, repo, forAgent = false }, scope) {
    const sources = await sourcesOf(scope, repo);
    const { repository, settings, memory, scrub } = sources;
    const commit = await resolveCommit(repository.git, ref ?? (forAgent ? 'HEAD' : await targetOf(sources)));
    const isOutside = forAgent || settings.coder !== undefined;
    const found = await gather(sources, { request, commit, isOutside, isSealed: ref !== undefined });
    const fitted = fitToBudget(found, BRIEFING_CHARACTERS);

    const scoped = (await memory.rules(commit, { request })).filter(
      (rule) => !isStanding(rule) && fitted.files.some(({ file }) => rule.isAbout(file)),
    );
    const whole = Brief.parse({
      ...fitted,
      commit,
      helpers: fitted.helpers.map((helper) => ({ ...helper, text: firstLines(scrub(helper.text), HELPER_LINES) })),
      omitted: fitted.omitted.corrections,
      rules: [...new Set([...fitted.rules.quoted, ...scoped.map(({ path }) => path)])],
      notes: fitted.entries,
      example: fitted.example?.title ?? null,
      text: joinParagraphs(fitted.rules.text, describeRecalled(fitted)),
    });
    return JSON.parse(scrubJson(JSON.stringify(whole), scrub));
  },
});

/** The part of a briefing that people and runs have written: the lessons, and the entries of the team's notes. */
export const recallLessons = defineOperation({
  name: 'recallLessons',
  input: closedObject({
    query: z
      .string('is missing. Describe the task.')
      .trim()
      .min(1, 'is blank. Describe the task.')
      .describe('The task, in a sentence or two'),
  }),
  output: z.object({ lessons: Brief.shape.lessons, notes: z.array(Note), text: z.string() }),
  async run({ query }, scope) {
    const sources = await sourcesOf(scope);
    const active = await sources.record.lessons();
    const advice = await gatherAdvice(sources, { request: query }, { active, isOutside: true });
    const fitted = fitToBudget({ ...NOTHING, ...advice }, BRIEFING_CHARACTERS);
    return { lessons: fitted.lessons, notes: fitted.entries, text: describeRecalled(fitted) };
  },
});

async function sourcesOf(scope: Scope, repo?: string): Promise<Sources> {
  const project = await scope.project(repo);
  const { store, repository, scrub } = project;
  return {
    ...project,
    memory: await memoryOf(project, scope),
    record: { lessons: () => store.lessons.active(repository.id), isDisowned: (change) => isDisowned(project, change) },
    warn: (text) => scope.onWarning?.(scrub(text)),
  };
}
