// These declarations ship, and may name no module behind them: so a few restate an inner type.
import type {
  Brief,
  Exported,
  ExportRequest,
  FeatureRequest,
  Findings,
  JudgedRun,
  Message,
  NumberedEvent,
  ReviewRequest,
  Run,
  SearchResult,
  Verdict,
} from './records.ts';

/** One repository's runs, in this process or on a server. */
export interface Runs {
  /** Queues a request, and resolves before the work is done. */
  submit(request: string | FeatureRequest, options?: SendOptions): Promise<Run>;
  /** The run as it is now. */
  get(id: string): Promise<Run>;
  /** The run once it has come to a stop, which need not be a success: see its `status` and `cause`. */
  wait(id: string): Promise<Run>;
  /** The run's events, past and to come, until it stops. */
  events(id: string, options?: FollowOptions): AsyncIterable<NumberedEvent>;
  /** Answers a question, steers a run under way, or continues one that has stopped or finished. */
  message(id: string, message: string | Message, options?: SendOptions): Promise<Run>;
  /** Asks a run to stop. Its work so far is kept. */
  cancel(id: string): Promise<Run>;
  /** Accepts or rejects what a run has delivered. A reason teaches: `learned` has the lessons. It merges nothing. */
  verdict(id: string, verdict: Verdict): Promise<JudgedRun>;
}

export interface SendOptions {
  /** A repeat under the same key does nothing twice, and gives the run as it is now. */
  idempotencyKey?: string;
}

export interface FollowOptions {
  /** The `id` of the last event that is not wanted. */
  after?: number;
  /** Ends the following, not the run. */
  signal?: AbortSignal;
}

export interface ConnectOptions {
  url: string;
  /** By default `BURNISH_TOKEN`. */
  token?: string;
  /** The checkout's path or folder name on the server; needed when it serves several. */
  repo?: string;
}

export interface OpenOptions {
  /** Any folder of the checkout; by default the current one. */
  repo?: string;
  /** Laid over the process's environment: the model, its key, `BURNISH_HOME`. `undefined` unsets a variable. */
  env?: Record<string, string | undefined>;
  /** The most runs and rivals at once; by default 2. */
  concurrency?: number;
}

/** A repository that is open in this process. */
export interface Burnish extends Runs {
  /** Finds the functions of a branch or a patch that repeat existing code. Needs no model. */
  review(change: ReviewRequest): Promise<Findings>;
  /** Finds code by what it does, in the commit `ref` or else in the files as they are. Needs no model. */
  search(query: string, options?: { ref?: string; limit?: number }): Promise<SearchResult[]>;
  /** What a run would recall for this request: likely files, precedents, helpers, lessons and rules. Needs no model. */
  brief(request: string, options?: { ref?: string }): Promise<Brief>;
  /** Writes a dataset to `out`, with its card beside it. */
  export(request: ExportRequest): Promise<Exported>;
  /** Starts what `burnish serve` does: the HTTP API, the queue's worker and the nightly jobs. */
  serve(options?: ServeOptions): Promise<Server>;
  /** Stops its servers and lets go of the data. A run under way is left to be resumed. */
  close(): Promise<void>;
}

export interface ServeOptions {
  /** By default 7878; 0 takes any free port. */
  port?: number;
  /** By default 127.0.0.1. */
  host?: string;
  /** Whether to keep the nightly schedule; by default it is kept. */
  nightly?: boolean;
}

export interface Server {
  url: string;
  /** `BURNISH_TOKEN`, else the one that is kept in the data folder. */
  token: string;
  /** Takes no new work, and resolves when the server's runs under way have stopped. */
  drain(): Promise<void>;
  close(): Promise<void>;
}
