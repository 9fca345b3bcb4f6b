import { UNCONFINED } from '../../workspace/sandbox/availability.ts';
import { mergeOf } from '../footing.ts';
import { requireFailingAcceptance, writeAcceptance } from '../judge/acceptance.ts';
import { baselineOf } from '../judge/baseline.ts';
import type { Update } from '../pipeline.ts';
import type { Progress } from '../record.ts';
import type { Rollout } from '../rollout.ts';
import { savedTree } from '../saved-files.ts';
import { runCodemod } from '../scope.ts';

/** Makes a worktree with any work so far. Its dependencies and its baseline are made first, or behind the Coder. */
export async function prepare(rollout: Rollout): Promise<Update> {
  const { spec, record, worktree, runtime, checks, groundwork, settings, log, signal } = rollout;
  const { base, acceptance } = spec;
  signal.throwIfAborted();
  const { tip, work: kept, footing } = await record.progress();
  const measured = mergeOf(footing)?.base ?? tip;
  if (worktree.isReady) {
    if (await groundwork.isProven(measured)) await groundwork.start(measured);
    return {};
  }

  if (runtime.isolation.kind === 'ask') await log.event({ type: 'warning', text: UNCONFINED });
  if (!checks.commands.test) {
    await log.event({
      type: 'warning',
      text: 'No test command is known, so nothing will test the change. Set checks.test in burnish.json.',
    });
  }

  const work = (await savedTree(rollout)) ?? kept;
  await worktree.create(tip, base);
  // These must fail a run before a model is paid, and so cannot be done behind the Coder.
  const mustProve =
    (tip === base && (acceptance.length > 0 || spec.scope?.codemod)) || settings.checks?.services?.length;
  if (mustProve || !(await groundwork.isProven(measured))) await prepareFirst(rollout, { tip, work }, measured);
  else {
    if (work) await worktree.restore(work);
    await groundwork.start(measured);
  }
  await worktree.markReady();
  return {};
}

async function prepareFirst(
  rollout: Rollout,
  { tip, work }: Pick<Progress, 'tip' | 'work'>,
  measured: string,
): Promise<void> {
  const { spec, worktree, runtime, checks } = rollout;
  const { base, acceptance } = spec;
  await checks.followManifests();
  await runtime.startServices();

  const baseline = await baselineOf(rollout, measured, rollout.baselineScope);
  if (acceptance.length > 0 && tip === base) {
    await writeAcceptance(worktree, acceptance);
    if (spec.candidate === 1) await requireFailingAcceptance(checks, baseline);
  }

  // The Coder's services start afresh, whether or not the baseline has just used them.
  await runtime.reset();
  if (work) await worktree.restore(work);
  else if (tip === base) await runCodemod(rollout);
}
