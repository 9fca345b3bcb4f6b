// What the judge is given. All of it is plain data.

import type { GuardedLesson } from '../../memory/guards/violations.ts';
import type { Tested } from '../../rewards/shape.ts';
import type { Duplicate } from '../../shapes/attempt.ts';
import type { EvalTask } from '../../shapes/evals/eval-task.ts';
import type { HiddenTests } from '../../shapes/hidden-tests.ts';
import type { AcceptanceFile } from '../../shapes/run.ts';
import type { Range } from '../../workspace/git/diff.ts';

export interface Change extends Range {
  /** What the trace calls it, such as `attempt 2`. */
  label: string;
  /** It was made outside any worktree, so it may hold an ignored file, or a manifest that does not install. */
  isPatch?: boolean;
  /** The next change starts from this one, and takes its results as the baseline. */
  isNextBase?: boolean;
  /** It merges the target `base` and a branch. Of the branch's heads, these hold people's commits. */
  merge?: { base: string; peoplesHeads: string[] };
}

export type Task = HiddenTests &
  Pick<EvalTask, 'source' | 'kind' | 'prompt' | 'failToPass'> &
  Partial<Pick<EvalTask, 'touched'>>;

export interface Terms {
  /** Tests that the change includes, and that have to run and pass. */
  acceptance?: AcceptanceFile[];
  /** The task that the change answers. Its tests are laid over the change, and take the place of the test check. */
  task?: Task;
  /** Spares an answer to a task the other checks. */
  testsOnly?: boolean;
  allowLostTests?: boolean;
  allowCheckChanges?: boolean;
  /**
   * A baseline with a failure in no known format may be the machine's fault. It is reused only within this scope,
   * such as one round of a run, or one hour. Any other baseline holds for good.
   */
  baselineScope: string;
  /** Finds out whether a green change is `proven`, which takes further runs of its tests. */
  prove?: boolean;
  /** Spares the duplicate gate, and with it the index. */
  allowDuplicates?: boolean;
  /** The last commit that people made, by default the change's start. Only what stands there can waive a duplicate or a guard. */
  trusted?: string;
  /** For one step of a larger change, where that began. The step answers only for the copies and violations that the whole makes. */
  gateBase?: string;
  /** Duplicates that a Reviewer has dismissed. */
  dismissed?: Duplicate[];
  /** Lessons whose guards, if they are enforced, hold for the change's new lines. */
  guards?: GuardedLesson[];
  /** Earlier tries at the same request, which decide whether this is the first. */
  earlier?: Tested[];
  /** For how many new functions, at most, to suggest helpers to a Reviewer. */
  mostSuggestions?: number;
}
