import type { Project } from '../../../jobs/project.ts';
import type { TrialResult } from '../../../shapes/evals/eval.ts';
import type { EvalTask } from '../../../shapes/evals/eval-task.ts';
import type { Message } from '../../../shapes/message.ts';
import type { Run } from '../../../shapes/run.ts';
import type { Span } from '../../../shapes/span.ts';
import { listFiles } from '../../../workspace/git/trees.ts';

export type Measures = Omit<TrialResult, 'status' | 'reason' | 'solved' | 'failing'>;

export const UNMEASURED: Measures = {
  runStatus: null,
  tokens: 0,
  costUsd: null,
  durationMs: 0,
  duplicates: 0,
  retrieval: null,
  toolCalls: 0,
  validToolCalls: 0,
};

export async function measure(project: Project, run: Run, task: EvalTask): Promise<Measures> {
  const spans = await project.store.spans.of(run.id);
  const calls = spans.filter(
    ({ kind, agent, errorClass }) => kind === 'tool' && agent === 'coder' && errorClass !== 'UserAborted',
  );
  const duplicates = run.attempts.flatMap(({ candidate, duplicates }) =>
    duplicates.map(({ file, symbol }) => `${candidate} ${file} ${symbol}`),
  );
  const { tools = [], messages = [] } = (await project.store.datasets.transcript(run.id, 'coder')) ?? {};
  // The Coder has to call a tool in each reply. A call that its server could not parse arrives as one without.
  const missed = tools.length > 0 ? messages.filter((one) => one.role === 'assistant' && !one.toolCalls.length) : [];
  return {
    runStatus: run.status,
    tokens: run.usage.inputTokens + run.usage.outputTokens,
    costUsd: run.usage.costUsd,
    // Only the first trial of a task pays for its baseline, and which arm that falls to is chance.
    durationMs: timeCovered(spans.filter(({ detail }) => detail.on !== 'base')),
    duplicates: new Set(duplicates).size,
    retrieval: await retrievalOf(project, run, { task, messages }),
    toolCalls: calls.length + missed.length,
    validToolCalls: calls.filter(({ errorClass }) => errorClass !== 'InvalidArguments').length,
  };
}

/** Spans nest and overlap, and a resumed run has a gap between them. */
export function timeCovered(spans: Pick<Span, 'startedAt' | 'durationMs'>[]): number {
  let covered = 0;
  let until = 0;
  for (const { startedAt, durationMs } of spans.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt))) {
    const start = Date.parse(startedAt);
    covered += Math.max(start + durationMs - Math.max(start, until), 0);
    until = Math.max(until, start + durationMs);
  }
  return covered;
}

async function retrievalOf(
  { store, repository, isHidden }: Project,
  run: Run,
  { task, messages }: { task: EvalTask; messages: readonly Message[] },
): Promise<number | null> {
  const existing = new Set((await listFiles(repository.git, run.base)).map(({ path }) => path));
  const wanted = task.touched.filter((file) => existing.has(file) && !isHidden(file));
  if (wanted.length === 0) return null;

  const events = await store.events.ofTypes(run.id, ['recalled']);
  const recalled = events.flatMap((event) => (event.type === 'recalled' ? event.helpers.map(({ file }) => file) : []));
  const shown = new Set([...recalled, ...searchedIn(messages)]);
  return wanted.filter((file) => shown.has(file)).length / wanted.length;
}

/** The files that `vector_search` gave. Each result starts with `file:line` or `symbol (file:line)`. */
function searchedIn(messages: readonly Message[]): string[] {
  let searches: string[] = [];
  return messages.flatMap((message) => {
    if (message.role === 'assistant') {
      searches = message.toolCalls.filter(({ name }) => name === 'vector_search').map(({ id }) => id);
    }
    if (message.role !== 'tool' || !searches.includes(message.callId)) return [];
    return [...message.content.matchAll(/^(?:.+? \()?(.+):\d+\)?(?:, called from .*)?\n```/gm)].map(
      ([, file = '']) => file,
    );
  });
}
