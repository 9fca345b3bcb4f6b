/** `unavailable` is anything outside the request that has to be mended: a model, a set-up, git, the disk. */
export type ProblemKind =
  'invalid' | 'unauthorized' | 'forbidden' | 'not-found' | 'conflict' | 'too-large' | 'too-many' | 'unavailable';

interface ProblemOptions extends ErrorOptions {
  /** For a failure that passes: when the same request is worth sending again. */
  retryAfterSeconds?: number;
}

/** A failure that its reader can act on. The message says what is wrong, then the remedy. Any other error is a bug. */
export class Problem extends Error {
  override readonly name = 'Problem';
  readonly kind: ProblemKind;
  readonly retryAfterSeconds: number | undefined;

  constructor(kind: ProblemKind, message: string, options?: ProblemOptions) {
    super(message, options);
    this.kind = kind;
    this.retryAfterSeconds = options?.retryAfterSeconds;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's or SQLite's code for an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** `fetch` says only "fetch failed", and keeps the reason in its error's cause. */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}

/** Why a request got no answer. One that tried several addresses has a code and no message. */
export function rootMessageOf(error: unknown): string {
  const root = rootCause(error);
  return messageOf(root) || (codeOf(root) ?? 'no answer');
}

export function shuttingDown(remedy = 'Send the request again once it is back.'): Problem {
  return new Problem('unavailable', `The server is shutting down. ${remedy}`, { retryAfterSeconds: 5 });
}
