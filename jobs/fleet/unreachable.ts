import { Problem } from '../../config/problem.ts';

/** The coordinator did not answer, as while it restarts. The same call is worth making again. */
export class Unreachable extends Problem {
  constructor(reason: string, options?: ErrorOptions) {
    super(
      'unavailable',
      `The coordinator cannot be reached (${reason}). Check that it runs, and the way to it.`,
      options,
    );
  }
}
