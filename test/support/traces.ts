// Runs on record that have nothing but their trace.
import * as schema from '../../store/schema.ts';
import { records } from './records.ts';

export const tool = (name, errorClass = null, more = {}) => ({ kind: 'tool', name, errorClass, ...more });
export const reply = (name, errorClass = null, more = {}) => ({ kind: 'model', name, errorClass, ...more });
export const times = (count, item) => Array(count).fill(item).flat();

export async function traces(files, env) {
  const world = await records(files, env);
  const { db, insert, repositoryId, base } = world;
  let [runs, calls] = [0, 0];

  /** Stores `count` runs in which the model `small` makes the calls. Gives the id of the last. */
  const add = db.$client.transaction((spans, { count = 1, daysAgo = 0, attempt, ...values } = {}) => {
    const at = new Date(Date.now() - daysAgo * 86_400_000).toISOString();
    for (let i = 0; i < count; i++) {
      const runId = `run${++runs}`;
      const request = { base, prompt: 'A request', limits: {}, acceptance: [], fingerprint: '' };
      insert(schema.runs, { ...request, id: runId, repositoryId, status: 'succeeded', updatedAt: at, ...values });
      const rows = [reply('small'), ...spans].map((span) => {
        const detail = { arguments: `{"n":${++calls}}`, result: span.errorClass ? 'Error: no match' : 'Done.' };
        return { runId, round: 1, agent: 'coder', startedAt: at, durationMs: 1, detail, ...span };
      });
      insert(schema.spans, rows);
      if (attempt) insert(schema.attempts, { runId, number: 1, round: 1, commit: base, parent: base, ...attempt });
    }
    return `run${runs}`;
  });

  return { ...world, add };
}
