import { conversationName, messageKey } from '../agents/loop/conversation.ts';
import type { AgentRecord } from '../agents/loop/session.ts';
import { requireRoom } from '../config/storage-faults.ts';
import type { RolloutRecord } from '../graph/record.ts';
import { targetOf } from '../graph/workspace.ts';
import { RUNS_COMPARED } from '../memory/duplicates/unmerged.ts';
import { settleProposals } from '../memory/lessons/adoption.ts';
import { surplusOver } from '../memory/lessons/curation.ts';
import type { Attempt } from '../shapes/attempt.ts';
import { isFromOneRival } from '../shapes/event.ts';
import type { Citation } from '../shapes/learning/lesson.ts';
import type { RolloutKey, RolloutSpec } from '../shapes/spec.ts';
import type { ActiveLesson } from '../store/tables/lessons/lessons.ts';
import type { RunRow } from '../store/tables/runs.ts';
import { advanceBranch, writeNote } from '../workspace/git/refs.ts';
import { isDisowned } from './disowned.ts';
import type { Project } from './project.ts';
import { standingOf } from './standing.ts';

/** The store, as one rollout's agents see it. */
export function agentRecord(project: Project, key: RolloutKey & { isRival?: boolean }): AgentRecord {
  const { store, repository, meter } = project;
  const { runId, round, candidate } = key;
  const spending = store.spans.meter(runId, round, candidate);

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
      const { id: _, ...stored } = await store.conversations.open(runId, name, tools);
      return stored;
    },
    async append(name, message, messageKey) {
      const id = store.conversations.idOf(runId, name);
      if (id === undefined) throw new Error(`The conversation ${name} of run ${runId} has not been opened.`);
      await store.conversations.append(id, message, messageKey);
    },
  };
}

/** The store, as one rollout sees it. */
export function rolloutRecord(project: Project, spec: RolloutSpec): RolloutRecord {
  const { store, settings, repository } = project;
  const { runId, round, candidate, isRival } = spec;
  const repositoryId = repository.source?.id ?? repository.id;

  async function attemptNumbered(number: number): Promise<Attempt> {
    const attempt = (await store.attempts.of(runId)).find((one) => one.number === number);
    if (!attempt) throw new Error(`Run ${runId} has no attempt ${number}.`);
    return attempt;
  }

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
    async noteAttempt(number) {
      const { commit, accepted, checks, reward } = await attemptNumbered(number);
      await writeNote(repository, commit, JSON.stringify({ run: runId, attempt: number, accepted, checks, reward }));
    },
    async saveWork(work) {
      const saving = isRival ? store.rivals.saveWork(spec, work) : store.runs.update(runId, { work });
      await Promise.all([saving, store.savedFiles.forget(spec)]);
    },
    saveFiles: ({ tree, objects }) => store.savedFiles.save(spec, { tree, pack: Buffer.from(objects, 'base64') }),
    async savedFiles() {
      const saved = await store.savedFiles.of(spec);
      return saved ? { tree: saved.tree, objects: saved.pack.toString('base64') } : null;
    },
    saveAnswer: (answer) => store.runs.update(runId, { answer }),
    async deliver(number) {
      const run = await store.runs.row(runId);
      const { own, footing } = await standingOf(store, { ...run, candidate });
      const commit = footing?.parent ?? own;
      // A branch that someone has checked out or committed to is theirs now, so a follow-up gets another.
      // The last name serves a repository with a branch called `burnish`, beside which git allows no `burnish/…`.
      const names = [run.branch ?? `burnish/${runId}`, `burnish/${runId}-${number}`, `burnish-${runId}-${number}`];
      for (const branch of names) {
        if (!(await advanceBranch(repository, branch, commit))) continue;
        await store.runs.update(runId, { base: spec.base, branch, commit, work: null });
        return true;
      }
      return false;
    },

    lessons: () => lessonsFor(project, spec),
    noteDraws: (draws) => store.lessons.noteDraws(runId, draws),
    async editLessons(edits) {
      const surplus = surplusOver(settings.lessons.budget);
      await store.lessons.edit({ id: runId, repositoryId }, { ...edits, surplus });
    },
    async signals() {
      return { signals: await store.signals.ofRun(runId), request: ownRequestOf(await store.runs.row(runId)) };
    },
    corrections: () => store.signals.taughtIn(runId),
    async settleSignal(id, edits) {
      if (!(await store.signals.ofRun(runId)).some((signal) => signal.id === id)) return;
      if (edits) await store.signals.settle([id], { ...edits, announces: true });
      else await store.signals.noteStall(id);
    },
    failedCalls: () => store.spans.failedCalls({ runId, round, candidate }),
    async otherRuns() {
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

export async function lessonsFor(project: Project, { recall }: Pick<RolloutSpec, 'recall'>): Promise<ActiveLesson[]> {
  const { store, repository } = project;
  if (recall === 'none') return [];
  if (recall === 'live') {
    await settleProposals(store.lessons, repository, () => targetOf(project));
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
