import type { AgentRecord } from '../agents/loop/session.ts';
import { joinParagraphs } from '../agents/prompt.ts';
import type { OtherRun } from '../memory/duplicates/unmerged.ts';
import type { PastChange } from '../memory/recall/examples.ts';
import type { Attempt } from '../shapes/attempt.ts';
import type { Footing } from '../shapes/footing.ts';
import type { Signal } from '../shapes/learning/signal.ts';
import type { Span } from '../shapes/span.ts';
import type { Decision, Verification } from '../store/tables/attempts.ts';
import type { ActiveLesson, Draw, LessonEdits } from '../store/tables/lessons/lessons.ts';

/**
 * All that a rollout reads and writes of the record. Every call is async, and only plain data goes in or comes out, so
 * the record may be in another process. jobs/record.ts gives it from the store.
 */
export interface RolloutRecord extends AgentRecord {
  progress(): Promise<Progress>;
  /** Gives its number. */
  submitAttempt(attempt: Pick<Attempt, 'commit' | 'parent' | 'summary'>): Promise<number>;
  saveVerification(number: number, verification: Verification & Pick<Attempt, 'proven'>): Promise<void>;
  saveVerdict(attempt: Attempt, decision: Decision): Promise<Attempt>;
  /** Writes an attempt's verdict as a git note on its commit. */
  noteAttempt(number: number): Promise<void>;
  /** The saved files are older, and go. */
  saveWork(commit: string | null): Promise<void>;
  saveFiles(files: SavedFiles): Promise<void>;
  savedFiles(): Promise<SavedFiles | null>;
  /** Why nothing needed to change. */
  saveAnswer(answer: string | null): Promise<void>;
  /** Points a branch of the user's checkout at the accepted attempt. False if git would make none. */
  deliver(number: number): Promise<boolean>;

  /** The active lessons that the spec lets it recall. */
  lessons(): Promise<ActiveLesson[]>;
  /** Gives all the run's draws. A lesson keeps its first. */
  noteDraws(draws: Draw[]): Promise<Draw[]>;
  editLessons(edits: LessonEdits): Promise<void>;
  /** What people have said of the run that has yet to teach, and its request, unless that is an issue's text. */
  signals(): Promise<{ signals: Signal[]; request?: string }>;
  /** The ids of the lessons that its signals have taught. */
  corrections(): Promise<string[]>;
  /** With no edits, the model has given no usable answer, and the signal waits for the night. */
  settleSignal(id: number, edits: LessonEdits | undefined): Promise<void>;
  /** The calls of the Coder and its subagents that have failed in this round. */
  failedCalls(): Promise<Pick<Span, 'name' | 'detail'>[]>;
  /** The repository's other runs that have made a commit lately. */
  otherRuns(): Promise<OtherRun[]>;
  /** Whether people have reverted, rejected or excluded a run's change. */
  isDisowned(change: PastChange): Promise<boolean>;
}

/** A worktree's files, with the objects that its base lacks: see workspace/git/transfer.ts. */
export interface SavedFiles {
  tree: string;
  objects: string;
}

/** How far a rollout has come. Nodes tell from it what is left to do. */
export interface Progress {
  /** The commit that the next attempt builds on: the base, or after a success the accepted commit, as last rebased. */
  tip: string;
  /** Set while a follow-up stands on others' commits. `tip` is then its `parent`, which in a merge is no parent to git. */
  footing?: Footing;
  /** Its own, and none of its rivals'. */
  attempts: Attempt[];
  /** The commits of those that got their verdict in this round. */
  judgedThisRound: string[];
  /** Of its budget, which a round that failed CI has started shares with the one before. */
  attemptsUsed: number;
  /** A commit that holds what it has not delivered. */
  work: string | null;
  branch: string | null;
  delivered: string | null;
}

export function latestAttempt({ attempts }: Progress): Attempt {
  const attempt = attempts.at(-1);
  if (!attempt) throw new Error('The rollout has made no attempt.');
  return attempt;
}

/** The attempts on `parent` that have their verdict. A follow-up has another parent, and starts with none. */
export function judgedOn(parent: string, { attempts }: Progress): Attempt[] {
  return attempts.filter((attempt) => attempt.parent === parent && attempt.reward);
}

/** The request with all that was asked and said about it since, as far as the Coder has read, and what `candidate` has done. */
export async function fullRequest(
  { prompt, candidate }: { prompt: string; candidate?: number },
  record: AgentRecord,
): Promise<string> {
  const events = await record.events(['question', 'approval', 'attempt', 'message']);
  const readCount = (await record.messages()).filter((message) => message.read).length;
  const lastRead = events.filter((event) => event.type === 'message')[readCount - 1];
  const upToLastMessage = lastRead ? events.slice(0, events.indexOf(lastRead) + 1) : [];

  const exchanges = upToLastMessage.map((event) => {
    if (event.type === 'question') return `The Coder asked: ${event.text}`;
    if (event.type === 'approval' && event.state === 'asked') return `The Coder asked to run: ${event.command}`;
    if (event.type === 'attempt') {
      const { attempt } = event;
      return attempt.accepted && attempt.candidate === candidate && `Accepted and done: ${attempt.summary}`;
    }
    return event.type === 'message' && `The user added: ${event.text}`;
  });
  return joinParagraphs(prompt, ...exchanges);
}
