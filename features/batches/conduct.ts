import { messageOf, Problem } from '../../config/problem.ts';
import { openProjectOfRun } from '../../jobs/checkout.ts';
import type { Project } from '../../jobs/project.ts';
import { type Batch, batchesThatAre, type Migration, pilotOf } from '../../shapes/batch.ts';
import { makerOf } from '../../shapes/maker.ts';
import { endedWell, isUnderWay } from '../../shapes/run.ts';
import type { MigrationStop, Pace } from '../../store/tables/batches/batches.ts';
import { clearStaleLocks } from '../../workspace/git/after-crash.ts';
import { requireRunnable } from '../requests/preconditions.ts';
import { sendMessage, submitRequest } from '../requests/requests.ts';
import { type Ending, land, tipOf } from './land.ts';
import { nextStep, pauseAfter } from './next.ts';
import { requestFor } from './request.ts';

export interface Conduct {
  signal: AbortSignal;
  /** Its runs wait in the server's queue, and the next server goes on where this one leaves off. */
  served: boolean;
  pace?: Pace;
  /** Gives each failed batch a new run. */
  retry?: boolean;
  /** Resolves when the run has stopped, or `signal` has aborted. */
  seeThrough(runId: string, batch: Batch): Promise<void>;
  onEnd?(batch: Batch): void;
}

const AWAITING: MigrationStop = { status: 'needs_approval', reason: 'The pilot waits for your approval.' };

/** Takes a migration to its next stop. Batches go one after another, so that each is gated on top of all before it. */
export async function conductMigration(asking: Project, id: string, how: Conduct): Promise<Migration> {
  const { batches } = await asking.store.batches.get(id, [asking.repository.id]);
  // Its branch is in the checkout where it began.
  const firstRunId = batches.find(({ runId }) => runId)?.runId;
  const project = firstRunId ? await openProjectOfRun(asking, firstRunId) : asking;
  const { store, repository } = project;
  await requireRunnable(project);
  await store.batches.claim(id, { ...how.pace, served: how.served });
  let stop: MigrationStop | undefined;
  try {
    await clearStaleLocks(repository, id);
    await reopenFailed(project, await store.batches.get(id), how);
    while (!stop && !how.signal.aborted) {
      const migration = await store.batches.get(id);
      const step = nextStep(migration);
      stop = 'stop' in step ? step.stop : await workOn(project, migration, step.batch, how);
    }
  } catch (error) {
    if (!how.signal.aborted) {
      stop = { status: 'stopped', reason: messageOf(error) };
      if (!(error instanceof Problem)) throw error;
    }
  } finally {
    await store.batches.release(id, stop);
  }
  return store.batches.get(id);
}

/** A failed batch whose run a person has since taken further needs no new one. */
async function reopenFailed({ store }: Project, migration: Migration, { retry }: Conduct): Promise<void> {
  for (const { number, runId, cause } of batchesThatAre('failed', migration)) {
    const run = runId ? await store.runs.row(runId) : undefined;
    const isMended = run && (isUnderWay(run.status) || (endedWell(run.status) && cause !== 'branch-moved'));
    if (!isMended && !retry) continue;
    const status = isMended ? 'started' : 'pending';
    await store.batches.note({ migrationId: migration.id, number }, { status, reason: null, cause: null });
  }
}

async function workOn(
  project: Project,
  migration: Migration,
  batch: Batch,
  how: Conduct,
): Promise<MigrationStop | undefined> {
  const { store } = project;
  const { signal } = how;
  const runId = await runFor(project, migration, batch, how);
  await how.seeThrough(runId, batch);
  const run = await store.runs.get(runId);
  if (isUnderWay(run.status)) return undefined;
  // That is no fault of the batch, and would fail all the rest too.
  if (run.cause === 'daily-cap') {
    return { status: 'stopped', reason: 'The daily cap is spent. Raise limits.dailyCostUsd, or resume tomorrow.' };
  }

  let ending: Ending = { status: 'failed', reason: run.reason };
  if (run.status === 'answered') ending = { status: 'unchanged', reason: run.answer };
  if (run.status === 'succeeded') {
    const isApproved = migration.preapproved || migration.approvedCommit === run.commit;
    if (batch.number === migration.pilot && !isApproved) return AWAITING;
    ending = await land(project, { migration, batch, runId, signal });
  }
  await store.batches.note({ migrationId: migration.id, number: batch.number }, ending);
  const ended = { ...batch, runId, ...ending };
  how.onEnd?.(ended);
  return pauseAfter(ended, migration);
}

async function runFor(project: Project, migration: Migration, batch: Batch, { served }: Conduct): Promise<string> {
  const { store, repository } = project;
  const { id: migrationId, allowLostTests, allowCheckChanges } = migration;
  const idempotencyKey = await store.batches.start({ migrationId, number: batch.number });
  const earlier = await store.runs.withKey(idempotencyKey);
  if (earlier) {
    if (earlier.cause === 'daily-cap')
      await sendMessage(project, earlier.id, { text: 'Go on.' }, { reserve: !served, said: null });
    return earlier.id;
  }
  const prompt = await requestFor(project, migration, batch);
  const request = { prompt, base: await tipOf(repository, migration), allowLostTests, allowCheckChanges };
  const { globs, codemod, base: gateBase } = migration;
  const scope = { files: batch.files, globs, codemod, gateBase, hasExample: Boolean(pilotOf(migration)?.commit) };
  // What is delivered is the branch of the whole migration, so no batch opens a pull request or is pushed.
  const submission = { idempotencyKey, reserve: !served, isLocal: true, createdBy: makerOf('burnish', 'batch') };
  return (await submitRequest(project, request, { ...submission, terms: { scope } })).id;
}
