import type { Body } from './body.ts';

/** A test, or code that may be what became of one. */
export interface Declaration {
  /** The suites around it, then its title. */
  names: string[];
  /** `unsure` is a call shaped like a test, to a function of the project's own: a successor, but never a loss. */
  state: 'live' | 'skipped' | 'unsure';
  body: Body;
}

export interface TestCase extends Declaration {
  file: string;
  title: string;
}
