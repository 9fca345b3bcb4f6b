import { targetOf } from '../../graph/workspace.ts';
import { findDemotions } from '../../memory/guards/demotion.ts';
import { BRANCH, settleProposals } from '../../memory/lessons/adoption.ts';
import { isDueToRetire, surplusOver } from '../../memory/lessons/curation.ts';
import { proposeLessons } from '../../memory/lessons/proposal.ts';
import { markStale } from '../../memory/lessons/staleness.ts';
import { resolveCommit } from '../../workspace/git/refs.ts';
import type { Job, Night } from './job.ts';

export const curateLessons: Job = async (night) => {
  const { project, now } = night;
  const { store, repository, settings } = project;
  const repositoryId = repository.id;
  const target = await targetOf(project);

  const demoted = await demoteGuards(night, target);
  const stale = await markStale(store, repository, { target, signal: night.signal });
  const ids = (await store.lessons.active(repositoryId)).filter(isDueToRetire).map(({ id }) => id);
  const harmful = await store.lessons.retire({ repositoryId, ids, because: 'harmful' });
  const { adopted, declined } = await settleProposals(store.lessons, repository, async () => target);
  const surplus = await store.lessons.retireSurplus(repositoryId, surplusOver(settings.lessons.budget));
  const { proposed, warnings } = await proposeLessons(store.lessons, project, { target, now });

  const active = (await store.lessons.active(repositoryId)).length;
  const changes = [
    [harmful.length, 'retired as harmful'],
    [surplus.length, 'retired for room'],
    [stale, 'marked stale'],
    [demoted.length, 'back to advice'],
    [adopted.length, 'adopted'],
    [declined.length, 'declined'],
    [proposed, `proposed on ${BRANCH}`],
  ] as const;
  const news = changes.filter(([count]) => count > 0).map((change) => change.join(' '));
  return {
    summary: [`${active} active`, ...news].join(', '),
    counts: {
      active,
      harmful: harmful.length,
      overBudget: surplus.length,
      stale,
      demoted: demoted.length,
      adopted: adopted.length,
      declined: declined.length,
      proposed,
    },
    warnings: [...demoted, ...warnings],
  };
};

/** Returns a line for the report about each guard that is now only advice. */
async function demoteGuards({ project, signal }: Night, target: string): Promise<string[]> {
  const { store, repository, isHidden } = project;
  const { git, id: repositoryId } = repository;
  const lessons = await store.lessons.active(repositoryId);
  if (!lessons.some(({ guard }) => guard?.enforced)) return [];

  const attempts = await store.corrections.attemptsNamingLessons(repositoryId);
  const demotions = await findDemotions({ git, isHidden }, lessons, {
    attempts,
    tip: await resolveCommit(git, target),
    signal,
  });
  for (const { id, guard } of demotions) await store.lessons.amend(id, { guard });
  return demotions.map(
    ({ id, guard }) =>
      `The guard of lesson ${id} is advice again. ${guard.why} To undo that: burnish lessons enforce ${id}`,
  );
}
