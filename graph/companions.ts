import { LINES } from '../agents/briefing.ts';
import { exceededBudget } from '../agents/budget.ts';
import { bullets, renderPrompt } from '../agents/prompt.ts';
import { isMerge } from '../shapes/footing.ts';
import { changedFiles } from '../workspace/git/trees.ts';
import type { Rollout } from './rollout.ts';

const MOST_NAMED = 5;
/** To read a file, to edit it and to finish again. */
const STEPS_NEEDED = 3;
/** The notice is given only if the round could spend this many times what it has. */
const HEADROOM = 1.5;

/** What to tell a Coder that is finishing without files that nearly always change with `touched`, if anything. */
export async function companionNotice(rollout: Rollout, touched: () => Promise<string[]>): Promise<string | undefined> {
  const { spec, record, repository, memory, log } = rollout;
  const { tip, footing } = await record.progress();
  // A share of a larger change may not leave its files, and a merge changes others' files.
  if (spec.recall === 'none' || spec.scope || isMerge(footing) || !(await hasRoom(rollout))) return undefined;

  const delivered = (await changedFiles(repository.git, spec.base, tip)).map(({ path }) => path);
  const missing = (await memory.history.companions(spec.base, await touched()))
    .filter(({ file }) => !delivered.includes(file))
    .slice(0, MOST_NAMED);
  if (missing.length === 0) return undefined;
  await log.event({ type: 'companions', files: missing.map(({ file }) => file) });
  return renderPrompt('coder-companions', { files: bullets(missing.map(LINES.companion)) });
}

/** A finished change must never be lost to a budget for the sake of a hint. */
async function hasRoom({ spec: { limits }, record }: Rollout): Promise<boolean> {
  const spent = await record.spending();
  const after = {
    steps: spent.steps + STEPS_NEEDED - 1,
    tokens: spent.tokens * HEADROOM,
    unpricedTokens: spent.unpricedTokens * HEADROOM,
    costUsd: spent.costUsd * HEADROOM,
    activeMs: spent.activeMs * HEADROOM,
    costTodayUsd: spent.costTodayUsd + spent.costUsd * (HEADROOM - 1),
  };
  return !exceededBudget('coder', after, limits);
}
