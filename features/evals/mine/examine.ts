// Takes one commit from the cheapest question to the dearest.
import { Problem } from '../../../config/problem.ts';
import type { Project } from '../../../jobs/project.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Skip } from '../../../shapes/evals/suite.ts';
import type { SuiteKey } from '../../../store/tables/evals/suites.ts';
import { saveTask, taskIdOf } from '../tasks/suite.ts';
import { type Candidate, candidateOf } from './candidate.ts';
import { type Commit, subjectOf } from './history.ts';
import { type Proof, prove } from './prove.ts';

export interface Examining {
  /** Runs again the commits that proved nothing before. */
  retry?: boolean;
  signal: AbortSignal;
  onProving?(commit: string, subject: string): void;
  onVerdict?(verdict: EvalTask | Skip): void;
}

/** A commit that has been looked at. Its tests may be running, but nothing is stored until `verdict` is called. */
export interface Examination {
  proof?: Promise<unknown>;
  mayBeTask: boolean;
  verdict(): Promise<EvalTask | Skip>;
}

export type Examine = (commit: Commit) => Promise<Examination>;

const settled = (verdict: EvalTask | Skip): Examination => ({
  mayBeTask: !('reason' in verdict),
  verdict: async () => verdict,
});

/** It notes new tasks in `fresh`. */
export async function examiner(
  project: Project,
  key: SuiteKey,
  options: Examining & { conditions: string; landings: Set<string>; fresh: Set<string> },
): Promise<Examine> {
  const { store, scrub } = project;
  const { repositoryId } = key;
  const { conditions, signal } = options;
  const unproven = options.retry ? new Map<string, Skip>() : await store.suites.unproven(repositoryId, conditions);

  /** Twins could fall on both sides of the split. */
  async function repeatOf(candidate: Candidate): Promise<Skip | undefined> {
    const twin = (await store.suites.sides(key)).find(({ prompt }) => prompt === candidate.prompt);
    return twin && { reason: 'repeat', detail: `The task ${twin.id} asks the same.` };
  }

  async function conclude(commit: Commit, candidate: Candidate, proving: Promise<Proof | Skip>) {
    // A newer commit may have made its task since this one was looked at.
    const repeat = await repeatOf(candidate);
    if (repeat) return proving.catch(() => {}).then(() => repeat);

    options.onProving?.(commit.hash, scrub(subjectOf(commit)));
    const proof = await proving.catch((error: unknown): Skip => {
      if (signal.aborted || !(error instanceof Problem)) throw error;
      return { reason: 'cannot-run', detail: error.message };
    });
    const verdict =
      'reason' in proof
        ? { ...proof, detail: scrub(proof.detail) }
        : await saveTask(project, key, { ...candidate, ...proof, split: 'test' });
    if (!('reason' in verdict)) options.fresh.add(verdict.id);
    // What cannot run may be the machine's fault, and is tried again.
    if ('reason' in verdict && verdict.reason !== 'cannot-run') {
      await store.suites.noteUnproven({ repositoryId, commit: commit.hash, conditions, ...verdict });
    }
    options.onVerdict?.(verdict);
    return verdict;
  }

  return async (commit) => {
    const copies = await store.suites.copies(repositoryId, taskIdOf(commit.hash));
    const own = copies.find(({ suite }) => suite === key.suite);
    if (own?.removed) return settled({ reason: 'removed', detail: 'Its task was removed from the suite.' });
    if (own) return settled(own.task);
    const [copy] = copies;
    if (copy) return { mayBeTask: true, verdict: () => saveTask(project, key, copy.task) };
    if (commit.parents.length > 1 && !options.landings.has(commit.hash)) {
      return settled({ reason: 'merge', detail: 'It only brings a branch up to date.' });
    }

    const candidate = unproven.get(commit.hash) ?? (await candidateOf(project, commit));
    if ('reason' in candidate) return settled(candidate);
    const repeat = await repeatOf(candidate);
    if (repeat) return settled(repeat);

    const proof = prove(project, candidate, signal);
    // Its fault is dealt with when its turn comes.
    proof.catch(() => {});
    return { proof, mayBeTask: true, verdict: () => conclude(commit, candidate, proof) };
  };
}
