import { isDeepStrictEqual } from 'node:util';
import { targetOf } from '../../../graph/target.ts';
import { measure } from '../../../rewards/outcomes/measure.ts';
import { settleReward } from '../../../rewards/outcomes/settle.ts';
import type { DeliveredRun } from '../../../store/tables/outcomes.ts';
import { resolveCommit } from '../../../workspace/git/refs.ts';
import type { Job, Night } from '../job.ts';
import { recordBehaviour } from './behaviour.ts';

const MOST_NAMED = 5;

export const measureOutcomes: Job = async (night) => {
  const { store, repository } = night.project;
  const runs = await store.outcomes.delivered(repository.id);
  if (runs.length === 0) return { summary: 'No run has delivered a change yet.' };

  const { landed, reverted, changed, warnings } = await recordFates(runs, night);
  const { judged, warnings: more } = await recordBehaviour(runs, night);
  return {
    summary: `${landed} of ${runs.length} delivered changes have landed; ${reverted} reverted, ${changed} with news, ${judged} judged for satisfaction.`,
    counts: { runs: runs.length, landed, reverted, changed, judged },
    warnings: [...warnings, ...more],
  };
};

async function recordFates(runs: DeliveredRun[], { project, now, signal, fetchTarget }: Night) {
  const { store, repository, scrub } = project;
  const target = await targetOf(project);
  const warnings = [...(await fetchTarget())];
  const tip = await resolveCommit(repository.git, target);
  const { measurements, failures } = await measure(runs, { repository, target, tip, now, signal });

  const results = runs.map(({ id, commit, outcome, trail }) => {
    const values = measurements.get(id) ?? { trail };
    const { trail: next, ...fields } = values;
    const updated = { ...outcome, ...fields };
    const isNews = !isDeepStrictEqual(updated, outcome);
    return { id, commit, values, updated, isNews, isDue: isNews || !isDeepStrictEqual(next, trail) };
  });
  await store.outcomes.update(
    results.filter(({ isDue }) => isDue),
    settleReward,
  );

  for (const [id, cause] of [...failures].slice(0, MOST_NAMED)) {
    warnings.push(`Run ${id} keeps the outcome that it had: its commits cannot be read. ${scrub(cause)}`);
  }
  if (failures.size > MOST_NAMED) warnings.push(`The same goes for ${failures.size - MOST_NAMED} more.`);
  return {
    landed: results.filter(({ updated }) => updated.landed).length,
    reverted: results.filter(({ updated }) => updated.reverted).length,
    changed: results.filter(({ isNews }) => isNews).length,
    warnings,
  };
}
