import type { JudgedAttempt, RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Brief } from './example.ts';
import { outcomeOf } from './rank.ts';

/** Attempts that answer the same words on the same commit. A follow-up, or any message, starts another task. */
export interface Task {
  parent: string;
  history: Brief['history'];
  attempts: JudgedAttempt[];
}

export function tasksOf(run: RunRecord): Task[] {
  const tasks = new Map<string, Task>();
  for (const attempt of run.attempts) {
    const history = historyOf(run, attempt);
    const key = `${attempt.parent} ${history.length}`;
    const task = tasks.get(key) ?? { parent: attempt.parent, history, attempts: [] };
    task.attempts.push(attempt);
    tasks.set(key, task);
  }
  return [...tasks.values()];
}

/** What had been asked, said and delivered when the Coder last read its messages before `attempt`. */
export function historyOf(run: RunRecord, attempt: JudgedAttempt): Brief['history'] {
  const readUntil = attempt.call?.at ?? attempt.createdAt;
  const delivered = run.attempts
    .filter((other) => other.number < attempt.number && other.parent !== attempt.parent && outcomeOf(run, other))
    .map(({ summary, createdAt }) => ({ type: 'delivered' as const, text: summary, at: createdAt }));
  const said = [...delivered, ...run.remarks.filter(({ at }) => at <= readUntil)];
  said.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  // A question that nobody answered adds nothing to the task.
  return said.slice(0, said.findLastIndex(({ type }) => type !== 'question') + 1);
}
