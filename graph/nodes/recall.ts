import { composeBriefing } from '../../agents/briefing.ts';
import { BRIEFING_CHARACTERS, fitToBudget, type Recalled } from '../../agents/briefing-budget.ts';
import { nameOfAgent } from '../../agents/outside/agent.ts';
import { NO_REVIEWER, unconfined, unseenCosts } from '../../agents/outside/caveats.ts';
import { askForPlan } from '../../agents/planner.ts';
import { charactersIn } from '../../models/model.ts';
import type { CheckResult } from '../../shapes/check.ts';
import { gather, gatherRules, NOTHING } from '../gather.ts';
import { knownBaseline, likelyBaseline } from '../judge/baseline.ts';
import { afterHoldout, briefly } from '../lessons.ts';
import type { Update } from '../pipeline.ts';
import type { Rollout } from '../rollout.ts';
import { coderOf } from './code.ts';

/** A model with a small window gets a shorter briefing. */
const WINDOW_SHARE = 0.2;

export async function recall(rollout: Rollout): Promise<Update> {
  const { spec, repository, baselineScope } = rollout;
  // In a copy, the last baseline that was measured is another task's, and says nothing of this one.
  const lookUp = repository.source ? knownBaseline : likelyBaseline;
  await briefCoder(rollout, (await lookUp(rollout, spec.base, baselineScope)) ?? []);
  return {};
}

/** Briefs the Coder with all that bears on the request, and any Planner's plan. */
export async function briefCoder(rollout: Rollout, baseline: CheckResult[]): Promise<void> {
  const { spec, record, session, files, checks, settings, runtime, log } = rollout;
  const { models } = session;
  const coder = await coderOf(rollout);
  if (coder.isBriefed()) return;

  const { prompt, acceptance } = spec;
  const found = await gatherFor(rollout);
  const room = models.coder ? charactersIn(models.coder, WINDOW_SHARE) : BRIEFING_CHARACTERS;
  const fitted = fitToBudget(found, Math.min(BRIEFING_CHARACTERS, room));
  // Nothing takes a withheld lesson's place, so that it is the only difference between runs with and without it.
  const recalled = { ...fitted, lessons: await afterHoldout(rollout, fitted.lessons) };
  const task = {
    ...settings.checks,
    prompt,
    switches: await record.switches(),
    files: await files.list(),
    acceptance: acceptance.map((file) => file.path),
    commands: checks.commands,
    baseline,
    isolation: runtime.isolation.kind,
    isOutside: settings.coder !== undefined,
    isSealed: rollout.repository.source?.isSealed,
  };

  const plan = await askForPlan(session, rollout, composeBriefing(task, recalled));
  await coder.brief(composeBriefing({ ...task, plan }, recalled));
  const { omitted } = recalled;
  await log.event({
    type: 'recalled',
    rules: recalled.rules.quoted,
    lessons: briefly(recalled.lessons),
    helpers: recalled.helpers.map(({ file, symbol, startLine, endLine }) => ({ file, symbol, startLine, endLine })),
    entries: recalled.entries.map(({ path, text }) => ({ path, text })),
    files: recalled.files.map(({ file }) => file),
    precedents: recalled.precedents.map(({ commit, subject }) => ({ commit, subject })),
    conventions: [...new Set(recalled.conventions.map(({ source }) => source))],
    omitted: { entries: omitted.entries.length, lessons: omitted.lessons, corrections: briefly(omitted.corrections) },
  });
  await warnOfOutsideCoder(rollout);
}

async function warnOfOutsideCoder({ settings, session: { models }, runtime, log }: Rollout): Promise<void> {
  if (!settings.coder) return;
  const name = nameOfAgent(settings.coder);
  for (const text of [unseenCosts(name), unconfined(name, runtime.isolation), !models.reviewer && NO_REVIEWER]) {
    if (text) await log.event({ type: 'warning', text });
  }
}

async function gatherFor(rollout: Rollout): Promise<Recalled> {
  const { spec, settings, log } = rollout;
  const sources = { ...rollout, warn: (text: string) => log.event({ type: 'warning', text }) };
  const occasion = { request: spec.prompt, commit: spec.base, isOutside: settings.coder !== undefined };
  if (spec.recall === 'none') return { ...NOTHING, rules: await gatherRules(sources, occasion) };
  return gather(sources, { ...occasion, hasExample: spec.scope?.hasExample });
}
