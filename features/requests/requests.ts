import { hash } from 'node:crypto';
import { Problem } from '../../config/problem.ts';
import { scrubRequest } from '../../config/secrets/scrub.ts';
import type { Settings } from '../../config/settings.ts';
import type { Project } from '../../jobs/project.ts';
import type { Said } from '../../shapes/learning/signal.ts';
import { endedWell, type Run } from '../../shapes/run.ts';
import { type RunTerms, USUAL_TERMS } from '../../shapes/spec.ts';
import { newId } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import type { Admission, Sending } from '../../store/tables/queue.ts';
import type { RunRow } from '../../store/tables/runs.ts';
import { inOwnWords } from '../corrections/own-words.ts';
import { destinationsFor, type Provenance } from '../delivery/destinations.ts';
import { drawArm } from '../experiments/live.ts';
import { acceptanceFor, requireRunnable, requireUnsettledBatch, startingPoint } from './preconditions.ts';
import type { FeatureRequest, UserMessage } from './shapes.ts';

export interface Submission extends Admission, Provenance {
  createdBy: string;
  idempotencyKey?: string;
  /** How the run is to differ from a person's request. */
  terms?: Partial<RunTerms>;
}

/** Queues a run. Whatever can be known to be wrong with a request is refused here, before anything is stored. */
export async function submitRequest(project: Project, request: FeatureRequest, options: Submission): Promise<Run> {
  const { store, repository } = project;
  const fingerprint = fingerprintOf(repository.id, request);
  // A repeat is answered even if the request would no longer be taken, as when its base branch is gone.
  const earlier = options.idempotencyKey ? await store.runs.withKey(options.idempotencyKey) : undefined;
  const run = earlier ?? (await enqueue(project, request, { ...options, fingerprint }));
  if (run.fingerprint !== fingerprint) {
    throw new Problem(
      'conflict',
      `That Idempotency-Key was used for a different request (run ${run.id}). Use a new key.`,
    );
  }
  return store.runs.get(run.id);
}

function fingerprintOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts));
}

async function enqueue(
  project: Project,
  request: FeatureRequest,
  options: Submission & { fingerprint: string },
): Promise<RunRow> {
  const { store, repository } = project;
  const start = await startingPoint(project, request.base);
  await requireRunnable(project);
  const acceptance = await acceptanceFor(project, request.acceptance);

  const destinations = destinationsFor(project, request, options);
  const id = newId();
  const draw = await drawArm(project, id);

  const run = await store.queue.enqueue(
    {
      ...start,
      id,
      terms: { ...USUAL_TERMS, profile: draw?.profile, ...options.terms },
      settings: storableSettings(project),
      fingerprint: options.fingerprint,
      createdBy: options.createdBy,
      idempotencyKey: options.idempotencyKey ?? null,
      repositoryId: repository.source?.id ?? repository.id,
      checkoutId: repository.checkoutId,
      prompt: scrubRequest(request.prompt, project.scrub),
      limits: request.limits ?? {},
      acceptance,
      destinations,
      candidates: request.candidates,
      allowLostTests: request.allowLostTests,
      allowCheckChanges: request.allowCheckChanges,
      debug: request.debug,
    },
    options,
  );
  // A crash before this leaves the run out of the experiment's count, whichever its arm.
  if (draw && run.id === id) await store.experiments.enrol(draw.enrolment);
  return run;
}

/** Null for settings that the run is to read when it starts. */
export function storableSettings({ settings, scrub, repository }: Project): Settings | null {
  // An eval rewrites its copy's settings when it resumes. An MCP server's URL may hold a secret that cannot be recognised.
  if (repository.source || Object.keys(settings.mcpServers).length > 0) return null;
  const masked = JSON.stringify(settings, (_, value: unknown) => (typeof value === 'string' ? scrub(value) : value));
  return masked === JSON.stringify(settings) ? settings : null;
}

/** `said` is who said what, if the text is not simply the sender's own; null if it is to teach nothing. */
type Authorship = { said?: Said | null; createdBy?: string };

/** Answers a question, steers a run under way, or continues one that has stopped or finished. */
export async function sendMessage(
  project: Project,
  runId: string,
  message: UserMessage,
  { said = { kind: 'message', remarks: [{ words: message.text }] }, createdBy, ...options }: Sending & Authorship = {},
): Promise<Run> {
  if (project.repository.source) {
    throw new Problem(
      'conflict',
      `Run ${runId} is a trial, and takes no messages. \`burnish eval show\` says how its eval goes on.`,
    );
  }
  const fingerprint = fingerprintOf(runId, { ...message, lastEventId: undefined });
  if (await project.store.queue.hasSent(options.idempotencyKey, fingerprint)) return project.store.runs.get(runId);
  await requireUnsettledBatch(project, runId);
  await requireRunnable(project);
  await project.store.queue.send(
    runId,
    {
      ...message,
      fingerprint,
      settings: storableSettings(project),
      text: scrubRequest(message.text, project.scrub),
      said: said ? inOwnWords({ createdBy, ...said }, project.scrub) : undefined,
    },
    options,
  );
  return project.store.runs.get(runId);
}

export async function cancelRun(store: Store, runId: string): Promise<Run> {
  const { status } = await store.runs.row(runId);
  if (endedWell(status) || status === 'failed' || status === 'budget_exhausted') {
    throw new Problem('conflict', `Run ${runId} has already ended as ${status}, so there is nothing to cancel.`);
  }
  await store.queue.cancel(runId);
  return store.runs.get(runId);
}
