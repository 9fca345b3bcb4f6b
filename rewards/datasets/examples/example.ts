import type { Scrub } from '../../../config/secrets/scrub.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { PairSource } from '../../../shapes/learning/dataset.ts';
import type { ToolDefinition } from '../../../shapes/message.ts';
import type { AcceptanceFile } from '../../../shapes/run.ts';
import type { DatasetTable } from '../../../store/tables/datasets/datasets.ts';
import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { ScoreTable } from '../../../store/tables/scores.ts';
import type { Repository } from '../../../workspace/git/repository.ts';
import type { IsHidden } from '../../../workspace/paths.ts';
import type { Answers } from '../held-out/answers.ts';
import type { Turn } from './turns.ts';

/** What a reconstructed prompt is made of. */
export interface Brief {
  request: string;
  /** What was said and done about the request before the work began. */
  history: { type: 'question' | 'message' | 'ci' | 'delivered'; text: string }[];
  files: ShownFile[];
  /** Tests of the base that fail. */
  failing?: ShownFile[];
  acceptance: AcceptanceFile[];
}

export interface ShownFile {
  path: string;
  text: string;
  /** Set when the text is only a part of the file. */
  lines?: { first: number; last: number };
}

/** All that the code of a task's prompt may be chosen by. */
export interface Need {
  request: string;
  /** The texts of the tests that the request comes with, and the names of those that fail at the base. */
  tests: string[];
  failing: string[];
  tokens: number;
  /** Code that shows one of these is left out. */
  answers?: Answers;
}

export type Chosen = Required<Pick<Brief, 'files' | 'failing'>>;

/** One repository's records, and what it takes to read them. */
export interface Corpus {
  datasets: DatasetTable;
  scores: ScoreTable;
  /** The tasks of one suite or of all, and the corpus that has their commits, which for the starter's is another. */
  suite(name?: string): Promise<{ corpus: Corpus; tasks: EvalTask[] }>;
  /** Each run, with a function that chooses from the code of its base until the next run is asked for. */
  codeAt(runs: RunRecord[]): AsyncIterable<[RunRecord, (need: Need) => Chosen]>;
  isBot(author: string): boolean;
  isBookkeeping(file: string): boolean;
  repository: Repository;
  isHidden: IsHidden;
  scrub: Scrub;
  testShare: number;
  allowLeaks: boolean;
  promptOf(brief: Brief): Turn[];
  replyOf(patch: string): Turn;
}

export type Source = PairSource | 'attempt' | 'commit' | 'task' | 'reviewer' | 'memory';

/** One row, before it has a format. */
export interface Example {
  run: RunRecord;
  /** The attempt that the row is about: of a pair, the agent's better side. */
  attempt: JudgedAttempt | undefined;
  models: string[];
  source: Source;
  prompt: Turn[];
  tools: ToolDefinition[];
  /** The completion, or the chosen side and then the rejected. */
  answers: Turn[];
  label?: boolean;
  /** A person has excluded this pair, or one that holds this work. */
  isExcluded?: boolean;
  /** Of a row of rewards, which is kept as the record. Any other is dropped for it. */
  isOverruled?: boolean;
  /** Of a pair: how much more reward the chosen side earned, or 0. */
  margin?: number;
  /** Ever shorter prompts that still serve. */
  trimmed?(): Iterable<Turn[]>;
}

export const DROPS = {
  'under-way': 'the run is under way',
  'held-out': 'it is a held-out task, or the answer to one',
  newer: 'its code is newer than a held-out task, and may hold the answer',
  leak: 'its answer shares lines with that of a held-out task',
  landing: "the commit lands a run's work, which has rows of its own",
  bot: 'a bot made the commit; --include-bots keeps it',
  chore: 'the commit is a chore, or changes no code; --include-chores keeps it',
  unanswerable: 'the prompt lacks code that the answer changes; raise --max-tokens, or use --view episode',
  'has-task': 'a task was made of the run, and stands for it',
  'no-attempt': 'the run has no judged attempt',
  unpaired: 'the task has nothing to compare',
  'message-between': 'a message came between the attempts, so their tasks may differ',
  'none-accepted': 'neither side was accepted',
  'none-solved': 'neither side passes the hidden tests',
  disowned: 'the work was reverted, or a person rejected it',
  'not-good': 'the work, or the advice, did not turn out well',
  tie: 'neither side is better',
  identical: 'the sides are identical',
  repeated: 'another row of the task holds the same',
  overruled: 'the same patch was judged otherwise, and that judgement stands',
  merge: 'the attempt is a merge, whose patch holds earlier work and may hold lines that people wrote',
  'commit-gone': 'git no longer has a commit',
  'not-text': 'the change is binary, or not UTF-8',
  'too-large': 'the change touches files that are too large',
  empty: 'nothing of the change may be shown',
  hidden: 'the conversation names a file that .burnishignore hides',
  masked: 'what the agent wrote holds a mask, which a model would learn to write',
  'no-transcript': 'the conversation is missing or unreadable',
  'no-shared-prefix': 'the rivals had read different things, or feedback, before they diverged',
  'no-acceptance': 'the run has no acceptance tests that are known to fail at its base',
  'outcome-unknown': 'how the advice turned out is not known',
  'no-request': "the commit's message does not say what is wanted",
  unproven: 'no test ran, its new tests pass without its code, or the checks do not show whether it is good',
  excluded: 'a person excluded the pair, or a pair that holds the attempt',
  'too-long': 'the row is over the length budget',
} as const;
export type Drop = keyof typeof DROPS;

/** Makes the examples of some runs, with a reason in place of each that cannot be made. */
export type Collect = (corpus: Corpus, runs: RunRecord[]) => AsyncIterable<Example | Drop>;

export function modelsOf(...attempts: JudgedAttempt[]): string[] {
  return attempts.flatMap(({ call }) => call?.model ?? []);
}
