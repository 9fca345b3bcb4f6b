// The parts of GitHub's payloads that are used.
import { z } from 'zod';
import type { Remark } from '../../../shapes/learning/signal.ts';
import { clip } from '../../../workspace/shell/clip.ts';
import { visible } from '../github/markdown.ts';

const LONGEST_TEXT = 49_000;

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
const id = z.number().int();
const Thread = z.object({ number: id, state: z.string().optional() });

export const Envelope = z.object({
  action: z.string().optional(),
  repository: z.object({ full_name: z.string() }).optional(),
});

export const Sent = z.object({ sender: z.object({ login: z.string().min(1), type: z.string().optional() }) });

export const Labelled = z.object({
  label: z.object({ name: z.string() }),
  issue: Thread.extend({ title: z.string(), body: text, updated_at: text }),
});

export const Commented = z.object({
  issue: Thread,
  comment: z.object({ id, body: text, html_url: z.string().optional() }),
});

export const Reviewed = z.object({ pull_request: Thread, review: z.object({ id }) });

export const LineComment = z.object({
  id,
  body: text,
  path: z.string(),
  line: id.nullish(),
  start_line: id.nullish(),
  original_line: id.nullish(),
  original_start_line: id.nullish(),
  original_commit_id: z.string().nullish(),
  html_url: z.string().optional(),
  side: z.string().nullish(),
  pull_request_review_id: id.nullish(),
});
export type LineComment = z.infer<typeof LineComment>;

export const LineCommented = z.object({ pull_request: Thread, comment: LineComment });

export const Closed = z.object({ pull_request: Thread.extend({ merged: z.boolean().nullish(), closed_at: text }) });

export const Checked = z.object({
  check_run: z.object({ id, head_sha: z.string(), conclusion: text, completed_at: text }),
});

/** One that was cancelled, or that waits for a person, says nothing about the change. */
export function hasFailed({ conclusion }: { conclusion: string | null }): boolean {
  return conclusion === 'failure' || conclusion === 'timed_out';
}

/** GitHub takes longer texts than a request does. */
export const fitted = (words: string): string => clip(words.trim(), LONGEST_TEXT);

/** A comment on the diff, as the Coder reads it. */
export function inWords({ path, line, start_line: start, original_line: original, side, body }: LineComment): string {
  const end = line ?? original;
  const lines = end ? `:${start && start !== end ? `${start}-` : ''}${end}` : '';
  const age = end && !line ? ' (in an earlier commit)' : '';
  const version = side === 'LEFT' ? ' (before your change)' : age;
  return `${path}${lines}${version}: ${body.trim()}`;
}

/** A comment on the diff, as it may teach. It keeps the commit and the lines that its author saw. */
export function remarkOn(comment: LineComment, author: string): Remark {
  const { path: file, original_commit_id: commit, side, body, html_url: url } = comment;
  const endLine = comment.original_line ?? comment.line ?? undefined;
  const startLine = comment.original_start_line ?? comment.start_line ?? endLine;
  // The lines of the left side are the base's.
  const isInCommit = commit && endLine && side !== 'LEFT';
  return { words: visible(body), author, url, place: { file, startLine, endLine, ...(isInCommit && { commit }) } };
}
