import type { GuardRule } from '../../../shapes/learning/guard.ts';
import type { Language } from '../../../workspace/syntax.ts';

/** Lines count from 1, and both ends are included. */
export interface Stretch {
  startLine: number;
  endLine: number;
}

/** Offsets count as in a JavaScript string. */
export interface Span extends Stretch {
  start: number;
  end: number;
}

export type Checked = { guard: GuardRule } | { error: string };

/** What the matcher's process can be asked. */
export interface Questions {
  /** The guard as it runs in `language`, or why it cannot. */
  check(question: { language: Language; guard: GuardRule }): Checked;
  /** For each guard, its matches, or why there is no list of them. With `near`, only those that touch these lines. */
  match(question: {
    language: Language;
    source: string;
    guards: GuardRule[];
    near?: Stretch[];
    /** Whether the first matches will do, where there are too many to list. */
    mayCut?: boolean;
  }): (Span[] | { error: string })[];
  /** The syntax tree of these lines, as text. */
  outline(question: { language: Language; source: string; lines: number[] }): string[];
}

export type Question<Name extends keyof Questions> = Parameters<Questions[Name]>[0];
export type Answer<Name extends keyof Questions> = ReturnType<Questions[Name]>;
export type Reply<Name extends keyof Questions> = { answer: Answer<Name> } | { failure: string };
