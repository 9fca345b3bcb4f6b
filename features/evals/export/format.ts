// What a format of exported tasks is given, and what it has to do.
import type { Project } from '../../../jobs/project.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';

/** Where the project lies in a task's container, as in SWE-bench's own. */
export const WORKDIR = '/testbed';

/** How a suite's tasks are set up and tested away from this machine. */
export interface Recipe {
  /** `OWNER/NAME`. */
  repo: string;
  setup?: string;
  test: string;
  variables: Record<string, string>;
}

/** A task, with the files that may leave. */
export interface Parcel {
  task: EvalTask;
  prompt: string;
  /** The files of the base that are not hidden. */
  paths: string[];
  hidden: string[];
  /** Compressed streams for `git fast-import` that hold those files. Tasks share the parts that they have in common. */
  parts: string[];
  /** The base's tree with the hidden tests. */
  tested: string;
  /** The base's tree with the solution, and without the hidden tests. */
  fixed?: string;
}

export interface Job {
  /** The project whose git holds the tasks' commits. */
  source: Project;
  recipe: Recipe;
  /** Where to write, one for each of the format's `paths`. */
  drafts: [string, ...string[]];
  /** A folder on the same disk, which is removed afterwards. */
  scratch: string;
  signal: AbortSignal;
  warn(text: string): void;
  onProgress?(line: string): void;
}

export interface Format {
  isFolder: boolean;
  /** All that an export to `out` makes. */
  paths(out: string): [string, ...string[]];
  open(job: Job): Promise<{
    /** Throws `LeftOut` before it has written anything. */
    add(parcel: Parcel): Promise<void>;
    finish?(): Promise<void>;
  }>;
}

type Reason =
  'no-tests' | 'missing' | 'hidden' | 'secret' | 'submodule' | 'lfs' | 'not-text' | 'cannot-run' | 'unnamed';

/** One task cannot be exported. The others still are. */
export class LeftOut extends Error {
  readonly reason: Reason;

  constructor(reason: Reason, detail: string) {
    super(detail);
    this.reason = reason;
  }
}
