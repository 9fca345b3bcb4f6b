import { statSync } from 'node:fs';
import path from 'node:path';
import type { Git } from './git.ts';

export const HASH = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
const MOST_CHARACTERS = 4_000_000;
const MOST_ANSWERS = 64;

const answersOf = new WeakMap<Git, Map<string, string>>();

/**
 * `git.text`, for a question whose answer follows from `objects` alone. Where they are hashes the answer cannot
 * change, so it is kept: a run asks the same of its base dozens of times.
 */
export async function askOnce(git: Git, objects: string[], args: string[]): Promise<string> {
  if (!objects.every((object) => HASH.test(object))) return git.text(args);
  const answers = answersOf.get(git) ?? new Map<string, string>();
  answersOf.set(git, answers);

  const question = args.join(' ');
  const answer = answers.get(question) ?? (await git.text(args));
  answers.delete(question);
  answers.set(question, answer);
  forgetOldest(answers);
  return answer;
}

function forgetOldest(answers: Map<string, string>): void {
  let characters = [...answers.values()].reduce((sum, answer) => sum + answer.length, 0);
  for (const [question, answer] of answers) {
    if (characters <= MOST_CHARACTERS && answers.size <= MOST_ANSWERS) return;
    answers.delete(question);
    characters -= answer.length;
  }
}

/** A configuration may include other files, whose changes show only after this long. */
export const CONFIGURED_FOR_MS = 2000;

const recent = new Map<string, Promise<string>>();

/**
 * `git.text`, for a question about how the repository is set up, which a busy server asks many times a second. The
 * answer is kept for a moment, unless the repository's configuration changes.
 */
export function askLately(git: Git, args: string[]): Promise<string> {
  const configuration = configurationOf(git);
  if (!configuration) return git.text(args);
  const question = [configuration, ...args].join('\0');
  const known = recent.get(question);
  if (known) return known;
  const answer = git.text(args);
  recent.set(question, answer);
  const forget = () => recent.delete(question);
  answer.then(() => setTimeout(forget, CONFIGURED_FOR_MS).unref(), forget);
  return answer;
}

/** Names a checkout as it is set up now. Undefined for a linked worktree, or a folder within a checkout. */
export function configurationOf({ folder }: Git): string | undefined {
  if (!folder) return undefined;
  try {
    const { ino, size, ctimeNs } = statSync(path.join(folder, '.git', 'config'), { bigint: true });
    return `${ino} ${size} ${ctimeNs} ${folder}`;
  } catch {
    return undefined;
  }
}
