import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { outsideAgentOf } from '../../agents/outside/agent.ts';
import { chooseModels } from '../../agents/profiles/profiles.ts';
import { messageOf, Problem } from '../../config/problem.ts';
import { RequestLimits } from '../../config/settings.ts';
import { closedObject } from '../../config/validation.ts';
import type { AcceptanceFile, Run, Stop } from '../../store/shapes/run.ts';
import type { Store } from '../../store/store.ts';
import type { Admission, NewRun, Sending } from '../../store/tables/queue.ts';
import { patchOf, type Range } from '../../workspace/git/diff.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { fetchTarget, findCommit, resolveCommit } from '../../workspace/git/refs.ts';
import { isProjectPath } from '../../workspace/paths.ts';
import { chooseIsolation } from '../../workspace/sandbox/availability.ts';
import { destinationsFor, type Provenance } from '../delivery/destinations.ts';
import { experimentToJoin } from '../experiments/live.ts';
import { checkCommandsOf, type Project, requireHomeOutside } from '../project.ts';
import { targetOf } from '../target.ts';

const LONGEST_TEXT = 50_000;
export const MOST_CANDIDATES = 8;

const Words = z
  .string({ error: 'is missing. Give it as text.' })
  .trim()
  .min(1, 'is blank. Say in words what you want.')
  .max(
    LONGEST_TEXT,
    `is longer than ${LONGEST_TEXT} characters. Commit long material to the repository and name its file.`,
  );

const AcceptancePath = z
  .string()
  .min(1)
  .refine(
    (file) => isProjectPath(file) && !/(^|\/)\.?$/.test(file),
    "must be a file's path from the repository's root.",
  );

const SWITCHES = {
  allowLostTests: z.boolean().optional().describe('Lets the change remove or skip existing tests'),
  allowCheckChanges: z
    .boolean()
    .optional()
    .describe("Lets the change alter the checks' configuration, and add blanket suppressions"),
  debug: z.boolean().optional().describe('Has the Coder work from hypotheses and logged evidence'),
};

export const FeatureRequest = closedObject({
  prompt: Words,
  repo: z.string().optional().describe("The checkout's path or folder name; needed when several are served"),
  base: z.string().trim().min(1).optional().describe('A branch, tag or commit; by default the tip of the target'),
  acceptance: z
    .array(closedObject({ path: AcceptancePath, content: z.string() }))
    .optional()
    .describe('Test files that must fail at the base and pass after the change'),
  candidates: z
    .int(`must be a whole number from 1 to ${MOST_CANDIDATES}.`)
    .min(1)
    .max(MOST_CANDIDATES)
    .optional()
    .describe('How many rival Coders try the request, one after another. The best is delivered'),
  limits: RequestLimits.optional(),
  callbackUrl: z
    .string()
    .trim()
    .pipe(z.url('must be a whole URL, such as https://ci.example.com/hooks/burnish.'))
    .optional()
    .describe('Gets a signed notice at each stop of the run. delivery.callbacks must allow it'),
  ...SWITCHES,
}).meta({ id: 'FeatureRequest' });
export type FeatureRequest = z.infer<typeof FeatureRequest>;

export const UserMessage = closedObject({ text: Words, ...SWITCHES }).meta({ id: 'UserMessage' });
export type UserMessage = z.infer<typeof UserMessage>;

export const CANCELLED: Stop = {
  status: 'cancelled',
  reason: 'The run was cancelled. The work so far is kept: send a message to continue it.',
};

/** Queues a run. Whatever can be known to be wrong with a request is refused here, before anything is stored. */
export async function submitRequest(
  project: Project,
  request: FeatureRequest,
  options: Admission & Provenance & { idempotencyKey?: string },
): Promise<Run> {
  const { store, repository } = project;
  const fingerprint = createHash('sha256')
    .update(JSON.stringify([repository.id, request]))
    .digest('hex');
  // A repeat is answered even if the request would no longer be taken, as when its base branch is gone.
  const earlier = options.idempotencyKey ? await store.runs.withKey(options.idempotencyKey) : undefined;
  const run =
    earlier ??
    (await store.queue.enqueue(
      { ...(await toNewRun(project, request, options)), fingerprint, idempotencyKey: options.idempotencyKey ?? null },
      { ...options, experimentId: await experimentToJoin(project) },
    ));
  if (run.fingerprint !== fingerprint) {
    throw new Problem(
      'conflict',
      `That Idempotency-Key was used for a different request (run ${run.id}). Use a new key.`,
    );
  }
  return store.runs.get(run.id);
}

async function toNewRun(
  project: Project,
  request: FeatureRequest,
  provenance: Provenance,
): Promise<Omit<NewRun, 'fingerprint' | 'idempotencyKey'>> {
  const start = await startingPoint(project, request.base);
  await requireRunnable(project);
  const acceptance = await acceptanceFor(project, request.acceptance);

  return {
    ...start,
    repositoryId: project.repository.id,
    prompt: project.scrub(request.prompt).toWellFormed(),
    limits: request.limits ?? {},
    acceptance,
    destinations: destinationsFor(project, request, provenance),
    candidates: request.candidates,
    allowLostTests: request.allowLostTests,
    allowCheckChanges: request.allowCheckChanges,
    debug: request.debug,
  };
}

export async function acceptanceFor(project: Project, files: AcceptanceFile[] = []): Promise<AcceptanceFile[]> {
  if (files.length > 0 && !(await checkCommandsOf(project)).test) {
    throw new Problem('invalid', 'Acceptance tests need a command to run them. Set checks.test in burnish.json.');
  }
  return files.map((file) => ({ ...file, path: path.normalize(file.path) }));
}

/** Answers a question, steers a run under way, or continues one that has stopped or finished. */
export async function sendMessage(
  project: Project,
  runId: string,
  message: UserMessage,
  options: Sending = {},
): Promise<Run> {
  if (project.trial) {
    throw new Problem(
      'conflict',
      `Run ${runId} is a trial, and takes no messages. \`burnish eval show\` says how its eval goes on.`,
    );
  }
  await requireRunnable(project);
  await project.store.queue.send(runId, { ...message, text: project.scrub(message.text).toWellFormed() }, options);
  return project.store.runs.get(runId);
}

export async function cancelRun(store: Store, runId: string): Promise<Run> {
  const { status } = await store.runs.row(runId);
  if (status === 'succeeded' || status === 'failed' || status === 'budget_exhausted') {
    throw new Problem('conflict', `Run ${runId} has already ended as ${status}, so there is nothing to cancel.`);
  }
  await store.queue.cancel(runId, CANCELLED);
  return store.runs.get(runId);
}

/** From the base to the newest work, delivered or not. */
export function rangeOf(run: Run): Range {
  return { from: run.base, to: run.work ?? run.commit ?? run.base };
}

export async function patchOfRun(run: Run): Promise<Buffer> {
  if (!existsSync(run.repo)) {
    throw new Problem(
      'not-found',
      `The commits of run ${run.id} were in ${run.repo}, which is gone. Its trace is still there.`,
    );
  }
  return patchOf(gitIn(run.repo), rangeOf(run));
}

export async function requireRunnable(project: Project): Promise<void> {
  chooseModels(project.settings, project.env);
  chooseIsolation(project.settings, project.env);
  outsideAgentOf(project);
  await requireHomeOutside(project);
}

/** A target's tip is provisional: it is fetched and read again when the run starts. */
export async function startingPoint(project: Project, ref?: string): Promise<{ base: string; target: string | null }> {
  const { repository } = project;
  const { git } = repository;
  if (ref) return { base: await resolveCommit(git, ref), target: null };

  const target = await targetOf(project);
  let base = await findCommit(git, target);
  let fetchError = '';
  if (!base) {
    await fetchTarget(repository, target).catch((error: unknown) => {
      fetchError = ` (${messageOf(error)})`;
    });
    base = await findCommit(git, target);
  }
  if (base) return { base, target };
  throw new Problem(
    'invalid',
    `The target "${target}" is not a branch of this repository${fetchError}. Set "target" in burnish.json to one that is.`,
  );
}
