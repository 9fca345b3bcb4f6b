// From a stored run to the specs of its rollouts.

import { type AgentRecord, openSession, type Session } from '../agents/loop/session.ts';
import type { RolloutSpec } from '../shapes/spec.ts';
import type { Rival } from '../store/tables/rivals.ts';
import type { RunRow } from '../store/tables/runs.ts';
import { readTexts } from '../workspace/git/trees.ts';
import type { Project } from './project.ts';
import { agentRecord } from './record.ts';
import { standingOf } from './standing.ts';

/** The spec of a run's one Coder, or of the rival that it has chosen. */
export async function specOf(project: Project, runId: string): Promise<RolloutSpec> {
  const { store, settings } = project;
  const run = await store.runs.row(runId);
  const { round, candidate, prompt, limits, destinations } = run;
  const { base, footing } = await standingOf(store, run);
  return {
    ...(await store.runs.terms(runId)),
    runId,
    round,
    candidate,
    worktree: runId,
    prompt,
    base,
    acceptance: await stillFrozen(project, run, footing?.released),
    settings,
    limits: { ...settings.limits, ...limits },
    isRival: false,
    isPublished: Boolean(destinations?.to),
  };
}

/** Every attempt writes the acceptance files anew, which must not undo what others have done to them since the delivery. */
async function stillFrozen({ repository }: Project, { acceptance, commit }: RunRow, released: string[] = []) {
  if (!commit) return acceptance;
  const delivered = await readTexts(
    repository.git,
    acceptance.map(({ path }) => ({ tree: commit, path })),
  );
  const lines = (text?: string) => text?.replace(/^\uFEFF|\r/g, '');
  return acceptance.filter(
    ({ path, content }) => lines(delivered.get(path)) === lines(content) && !released.includes(path),
  );
}

export function asRival(spec: RolloutSpec, { candidate, worktree }: Rival): RolloutSpec {
  return { ...spec, candidate, worktree, isRival: true };
}

/** For a question about a run, asked after its work. */
export async function sessionAbout(project: Project, run: RunRow, signal: AbortSignal): Promise<Session> {
  // No round has the number 0, so the call is outside the run's own budgets, and under the daily cap.
  const spec = { ...(await specOf(project, run.id)), round: 0, limits: project.settings.limits };
  // The events of a run end with its stop, and those who follow it go by that.
  const record = { ...agentRecord(project, spec), event: async () => {} };
  return openSession(spec, { ...project, record, signal });
}

/** For a question about no run. Nothing of it is stored, so `spent` alone tells what it has cost. */
export async function sessionApart(project: Project, signal: AbortSignal) {
  const { store, settings } = project;
  const today = store.spans.meter('', 0);
  const spent = { tokens: 0, unpricedTokens: 0, costUsd: 0 };
  const nothing = async () => {};
  const record: AgentRecord = {
    event: nothing,
    append: nothing,
    markRead: nothing,
    events: async () => [],
    messages: async () => [],
    switches: async () => ({ allowLostTests: false, allowCheckChanges: false, debug: false }),
    conversation: async (_, tools) => ({ tools, messages: [], keys: [] }),
    async span({ inputTokens = 0, outputTokens = 0, costUsd }) {
      spent.tokens += inputTokens + outputTokens;
      spent.unpricedTokens += costUsd === null ? inputTokens + outputTokens : 0;
      spent.costUsd += costUsd ?? 0;
    },
    async spending() {
      const others = await today();
      return { ...others, ...spent, costTodayUsd: others.costTodayUsd + spent.costUsd };
    },
  };
  const terms = { candidate: 1, settings, limits: settings.limits, attended: false };
  return { session: await openSession(terms, { ...project, record, signal }), spent };
}
