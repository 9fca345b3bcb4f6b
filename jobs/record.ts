import { conversationName, messageKey } from '../agents/loop/conversation.ts';
import type { AgentRecord } from '../agents/loop/session.ts';
import { requireRoom } from '../config/storage-faults.ts';
import type { RolloutRecord } from '../graph/record.ts';
import { targetOf } from '../graph/workspace.ts';
import { RUNS_COMPARED } from '../memory/duplicates/unmerged.ts';
import { settleProposals } from '../memory/lessons/adoption.ts';
import { surplusOver } from '../memory/lessons/curation.ts';
import { isFromOneRival } from '../shapes/event.ts';
import type { Citation } from '../shapes/learning/lesson.ts';
import type { RolloutKey, RolloutSpec } from '../shapes/spec.ts';
import type { ActiveLesson } from '../store/tables/lessons/lessons.ts';
import type { RunRow } from '../store/tables/runs.ts';
import { isDisowned } from './disowned.ts';
import type { Project } from './project.ts';
import { standingOf } from './standing.ts';

/** The store, as one rollout's agents see it. */
export function agentRecord(project: Project, key: RolloutKey & { isRival?: boolean }): AgentRecord {
  const { store, repository, meter } = project;
  const { runId, round, candidate } = key;
  const spending = store.spans.meter(runId, round, candidate);
  const conversationIds = new Map<string, number>();

  return {
    event: (event) => store.events.add(runId, key.isRival && isFromOneRival(event) ? { ...event, candidate } : event),
    events: (types) => store.events.ofTypes(runId, types),
    async messages() {
      const messages = await store.runs.messages(runId);
      if (!key.isRival) return messages;
      // The run's mark is set by whichever rival reads first, and none is to be judged by what it has not read.
      const hasRead = (id: number) =>
        store.conversations.holds(runId, conversationName('coder', candidate), messageKey(id));
      return Promise.all(messages.map(async (one) => ({ ...one, read: one.read && (await hasRead(one.id)) })));
    },
    markRead: (messageId) => store.runs.markRead(runId, messageId),

    async span(span) {
      // Every tool call and check ends here, so a failure that a full disk caused reaches no Coder, cache or reward.
      if (span.kind !== 'model') requireRoom(store.home, repository.root);
      meter?.add(span);
      await store.spans.add({ ...span, runId, round, candidate });
    },
    async spending() {
      meter?.check();
      return spending();
    },
    async switches() {
      const { allowLostTests, allowCheckChanges, debug } = await store.runs.row(runId);
      return { allowLostTests, allowCheckChanges, debug };
    },
    async conversation(name, tools) {
      const { id, ...stored } = await store.conversations.open(runId, name, tools);
      conversationIds.set(name, id);
      return stored;
    },
    async append(name, message, messageKey) {
      const id = conversationIds.get(name);
      if (id === undefined) throw new Error(`The conversation ${name} of run ${runId} has not been opened.`);
      await store.conversations.append(id, message, messageKey);
    },
  };
}

/** The store, as one rollout sees it. */
export function rolloutRecord(project: Project, spec: RolloutSpec): RolloutRecord {
  const { store, settings } = project;
  const { runId, round, candidate, isRival } = spec;

  return {
    ...agentRecord(project, spec),

    async progress() {
      const run = await store.runs.row(runId);
      const own = isRival ? (await store.rivals.of(runId)).find((rival) => rival.candidate === candidate) : run;
      const standing = await standingOf(store, { ...run, candidate });
      return {
        tip: standing.footing?.parent ?? standing.own,
        footing: standing.footing,
        attempts: (await store.attempts.of(runId)).filter((attempt) => attempt.candidate === candidate),
        judgedThisRound: await store.attempts.judgedIn(runId, round, candidate),
        attemptsUsed: await store.attempts.used(runId, round, candidate),
        work: own?.work ?? null,
        branch: run.branch,
        delivered: run.commit,
      };
    },
    submitAttempt: (attempt) => store.attempts.submit({ ...attempt, runId, round, candidate }),
    saveVerification: (number, verification) => store.attempts.saveVerification(runId, number, verification),
    saveVerdict: (attempt, decision) => store.attempts.saveVerdict(runId, attempt, decision),
    saveWork: (work) => (isRival ? store.rivals.saveWork(spec, work) : store.runs.update(runId, { work })),
    saveAnswer: (answer) => store.runs.update(runId, { answer }),
    saveBranch: (branch, commit) => store.runs.update(runId, { base: spec.base, branch, commit, work: null }),

    lessons: () => lessonsFor(project, spec),
    noteDraws: (draws) => store.lessons.noteDraws(runId, draws),
    async editLessons(edits) {
      const surplus = surplusOver(settings.lessons.budget);
      await store.lessons.edit(await store.runs.row(runId), { ...edits, surplus });
    },
    async signals() {
      return { signals: await store.signals.ofRun(runId), request: ownRequestOf(await store.runs.row(runId)) };
    },
    corrections: () => store.signals.taughtIn(runId),
    async settleSignal(id, edits) {
      if (edits) await store.signals.settle([id], { ...edits, announces: true });
      else await store.signals.noteStall(id);
    },
    failedCalls: () => store.spans.failedCalls({ runId, round, candidate }),
    async otherRuns() {
      const { repositoryId } = await store.runs.row(runId);
      return (await store.runs.withCommits(repositoryId, RUNS_COMPARED))
        .filter(({ id }) => id !== runId)
        .map(({ id, status, base, branch, commit, work }) => ({ id, status, base, branch, commit, work }));
    },
    isDisowned: (change) => isDisowned(project, change),
  };
}

/** Anyone may have written an issue, and only people with write access teach. */
export function ownRequestOf({ prompt, destinations }: RunRow): string | undefined {
  return destinations?.issue ? undefined : prompt;
}

export async function lessonsFor(project: Project, { recall }: RolloutSpec): Promise<ActiveLesson[]> {
  const { store, repository } = project;
  if (recall === 'none') return [];
  if (recall === 'live') {
    await settleProposals(store.lessons, repository, await targetOf(project));
    return store.lessons.active(repository.id);
  }
  const wasKnown = ({ createdAt, runId }: ActiveLesson) =>
    Date.parse(createdAt) < Date.parse(recall.asOf) && (runId === null || runId !== recall.exceptRunId);
  // A guard may have come with a later correction, which may be of the very task that is being tried.
  const isLater = ({ at, runId }: Citation) =>
    Date.parse(at) >= Date.parse(recall.asOf) || (runId !== undefined && runId === recall.exceptRunId);
  return (await store.lessons.active(recall.repositoryId))
    .filter(wasKnown)
    .map((lesson) => (lesson.citations.some(isLater) ? { ...lesson, guard: null } : lesson));
}
