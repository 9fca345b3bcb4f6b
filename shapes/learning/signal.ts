import type { Citation } from './lesson.ts';

/** One thing that a person said. A commit's message is one, and a review has one for each comment. */
export interface Remark extends Pick<Citation, 'author' | 'url' | 'commit'> {
  words: string;
  /** The lines that it comments on. */
  place?: { file: string; commit?: string; startLine?: number; endLine?: number };
  /** Their diff, where the checkout may lack the commit. */
  excerpt?: string;
}

/** Something that a person said or did, and that may teach. */
export interface Signal {
  id: number;
  kind: Exclude<Citation['signal'], 'run'>;
  /** Null for a past review comment, from which a lesson is only proposed. */
  runId: string | null;
  /** When the person said or did it. */
  at: string;
  remarks: Remark[];
  /** The message that brought it. What the run does about that decides which code it concerns. */
  messageId: number | null;
  /** Otherwise, the run's change as it then was. */
  change: { from: string; to: string } | null;
  /** How often the model has been asked, and has given no usable answer. */
  stalls: number;
}

export type Said = Pick<Signal, 'kind' | 'remarks'> & { createdBy?: string };
