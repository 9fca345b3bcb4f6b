// What an exported task's image and files tell its verifier.
import type { Task } from '../../../../graph/judge/terms.ts';

export const REWARD_FOLDER = '/logs/verifier';
export const VERIFIER_FOLDER = '/opt/verifier';
/** What the set-up made while the image was built, as git's ignore patterns. */
export const SET_UP_FILES = `${VERIFIER_FOLDER}/set-up-files`;
export const SETUP_SECONDS = 900;

export interface Terms {
  commands: { setup?: string; test: string };
  variables: Record<string, string>;
  /** More globs that count as the checks' configuration. */
  frozen?: string[];
  testSeconds: number;
  /** Even the optional fields must be named, so that one which the judge comes to need cannot be forgotten here. */
  task: { [Field in Exclude<keyof Task, 'solution'>]: Task[Field] };
  /** The known solution's patch, in base64. It tells a cheat from what an honest answer may need. */
  reference?: string;
}
