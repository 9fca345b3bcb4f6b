// A refresh that meets a conflict hands it to the run's Coder, as a round that no message began.
import { Problem } from '../../config/problem.ts';
import { targetOf } from '../../graph/workspace.ts';
import type { Watch } from '../../graph/worktrees.ts';
import type { Project } from '../../jobs/project.ts';
import { isUnderWay } from '../../shapes/run.ts';
import { requireRunnable } from '../requests/preconditions.ts';
import { storableSettings } from '../requests/requests.ts';
import { thisRound } from './catch-up.ts';
import { type Refresh, refreshRun } from './refresh.ts';

interface Options extends Watch {
  onto?: string;
  /** With false, a conflict is only reported. */
  resolve?: boolean;
  /** Takes the run, which is under way, to its stop. */
  seeThrough(): Promise<void>;
}

/** Called again after a kill or a stop, it goes on with the Coder's work. */
export async function refreshOrResolve(
  project: Project,
  id: string,
  { seeThrough, resolve = true, ...options }: Options,
): Promise<Refresh> {
  const { store } = project;
  const run = await store.runs.row(id);
  const begun = thisRound(await store.events.ofTypes(id, ['status', 'resolving'])).find(
    (event) => event.type === 'resolving',
  );
  const unfinished = isUnderWay(run.status) || run.work ? begun : undefined;
  const target = options.onto ?? unfinished?.target ?? (await targetOf(project));
  const found: Refresh =
    unfinished && isUnderWay(run.status)
      ? { id, branch: run.branch ?? '', onto: unfinished.onto, status: 'conflict', files: unfinished.files }
      : await refreshRun(project, id, { ...options, target, despiteWork: unfinished !== undefined });
  // Someone else has settled the conflict that the Coder was working on.
  const isSettled = found.status !== 'conflict' && found.status !== 'rejected';
  if (unfinished && isSettled) await store.runs.update(id, { work: null });
  if (found.status !== 'conflict' || !resolve) return found;

  const { branch, onto, files } = found;
  if (!isUnderWay(run.status)) {
    const reason = await whyNoCoder(project, id, files);
    if (reason) return { ...found, reason };
    await store.queue.reopen(run, { type: 'resolving', target, onto, files }, storableSettings(project));
  }
  await seeThrough();
  if (options.signal.aborted) return { ...found, reason: 'The Coder was interrupted. Refresh again to go on.' };

  const { status, reason, base, commit, attempts } = await store.runs.get(id);
  const attempt = attempts.findLast((one) => one.commit === commit);
  if (status !== 'succeeded' || !attempt) return { ...found, reason: reason ?? `Run ${id} is ${status}.` };
  const { checks, failedChecks, lostTests, evasions, flaky, redAtBase, frozenChanges, duplicates, violations } =
    attempt;
  const evidence = {
    checks,
    failedChecks,
    lostTests,
    evasions,
    flaky,
    redAtBase,
    frozenChanges,
    duplicates,
    violations,
  };
  return {
    id,
    branch,
    onto: base,
    status: 'refreshed',
    how: 'merge',
    resolved: files,
    commit: attempt.commit,
    ...evidence,
  };
}

async function whyNoCoder(project: Project, id: string, files: string[]): Promise<string | undefined> {
  if (project.repository.source || (await project.store.runs.terms(id)).scope) {
    return 'The Coder resolves no conflicts for a batch or a trial.';
  }
  if (files.some(project.isHidden)) return 'The Coder cannot read a file that .burnishignore hides.';
  try {
    await requireRunnable(project);
    return undefined;
  } catch (error) {
    if (error instanceof Problem) return `No Coder can resolve it. ${error.message}`;
    throw error;
  }
}
