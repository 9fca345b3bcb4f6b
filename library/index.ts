// What `import … from 'burnish'` gives. All else is loaded by the first call, so importing it costs and changes nothing.
import type { Burnish, ConnectOptions, OpenOptions, Runs } from './burnish.ts';

export { Problem, type ProblemKind } from '../config/problem.ts';
export type * from './burnish.ts';
export type {
  Attempt,
  Brief,
  Duplicate,
  Exported,
  ExportRequest,
  FeatureRequest,
  Findings,
  JudgedRun,
  Lesson,
  Message,
  NumberedEvent,
  ReviewRequest,
  Run,
  RunEvent,
  SearchResult,
  Verdict,
} from './records.ts';

/** Opens a repository and Burnish's data, to work on them in this process. */
export async function open(options: OpenOptions = {}): Promise<Burnish> {
  const { openLocal } = await import('./local.ts');
  return openLocal(options);
}

/** Gives the runs of a Burnish server, over HTTP. Nothing is sent before the first call. */
export async function connect(options: ConnectOptions): Promise<Runs> {
  const { connectRuns } = await import('./client/client.ts');
  return connectRuns(options);
}
