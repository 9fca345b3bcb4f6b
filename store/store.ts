import { backUp } from './backup.ts';
import { openCache } from './cache.ts';
import { openDatabase } from './database.ts';
import { locksIn } from './locks/file-lock.ts';
import { createPatience } from './locks/patience.ts';
import { presence } from './locks/presence.ts';
import { attemptTable } from './tables/attempts.ts';
import { batchTable } from './tables/batches/batches.ts';
import { conversationTable } from './tables/conversations.ts';
import { correctionTable } from './tables/corrections.ts';
import { datasetTable } from './tables/datasets/datasets.ts';
import { exclusionTable } from './tables/datasets/exclusions.ts';
import { deliveryTable } from './tables/deliveries/deliveries.ts';
import { evalTable } from './tables/evals/evals.ts';
import { promotionTable } from './tables/evals/promotions.ts';
import { improvementTable, proposalTable } from './tables/evals/proposals.ts';
import { suiteTable } from './tables/evals/suites.ts';
import { trialRepositoryTable } from './tables/evals/trial-repositories.ts';
import { eventTable } from './tables/events.ts';
import { experimentTable } from './tables/experiments/experiments.ts';
import { fleetJobTable } from './tables/fleet/jobs.ts';
import { savedFileTable } from './tables/fleet/saved-files.ts';
import { workerTable } from './tables/fleet/workers.ts';
import { leftoverTable } from './tables/leftovers.ts';
import { lessonTable } from './tables/lessons/lessons.ts';
import { nightTable } from './tables/nights.ts';
import { outcomeTable } from './tables/outcomes.ts';
import { runQueue } from './tables/queue.ts';
import { keptCommitTable } from './tables/repositories/kept-commits.ts';
import { repositoryTable } from './tables/repositories/repositories.ts';
import { rivalTable } from './tables/rivals.ts';
import { runTable } from './tables/runs.ts';
import { scoreTable } from './tables/scores.ts';
import { signalTable } from './tables/signals.ts';
import { spanTable } from './tables/spans.ts';
import { statsTable } from './tables/stats/stats.ts';
import { tokenTable } from './tables/tokens.ts';
import { alertTable } from './tables/triage/alerts.ts';
import { callTable } from './tables/triage/calls.ts';
import { ticketTable } from './tables/triage/tickets.ts';

export type Store = Awaited<ReturnType<typeof openStore>>;

/** Opens the record in `home`, with this machine's caches beside it. Any number of processes may hold it open at once. */
export async function openStore(home: string) {
  const db = await openDatabase(home);
  const owners = presence(home);
  const patient = createPatience();

  return {
    home,
    ...locksIn(home),
    cache: openCache(home, db, patient),
    repositories: patient(repositoryTable(db)),
    keptCommits: patient(keptCommitTable(db)),
    queue: patient(runQueue(db, owners)),
    fleetJobs: patient(fleetJobTable(db, owners)),
    workers: patient(workerTable(db)),
    savedFiles: patient(savedFileTable(db)),
    runs: patient(runTable(db)),
    rivals: patient(rivalTable(db)),
    attempts: patient(attemptTable(db)),
    scores: patient(scoreTable(db)),
    conversations: patient(conversationTable(db)),
    events: patient(eventTable(db)),
    spans: patient(spanTable(db)),
    lessons: patient(lessonTable(db)),
    corrections: patient(correctionTable(db)),
    signals: patient(signalTable(db)),
    nights: patient(nightTable(db)),
    outcomes: patient(outcomeTable(db)),
    datasets: patient(datasetTable(db)),
    exclusions: patient(exclusionTable(db)),
    stats: patient(statsTable(db)),
    triage: patient({ ...callTable(db), ...alertTable(db), ...ticketTable(db) }),
    suites: patient(suiteTable(db)),
    evals: patient(evalTable(db, owners)),
    trialRepositories: patient(trialRepositoryTable(db)),
    experiments: patient(experimentTable(db)),
    improvements: patient(improvementTable(db)),
    proposals: patient(proposalTable(db)),
    promotions: patient(promotionTable(db)),
    deliveries: patient(deliveryTable(db)),
    batches: patient(batchTable(db, owners)),
    tokens: patient(tokenTable(db)),
    leftovers: patient(leftoverTable(db)),

    backUp: (file: string, signal: AbortSignal): Promise<void> => backUp(db.$client.name, file, signal),

    owners,

    close(): void {
      owners.leave();
      db.$client.close();
    },
  };
}
