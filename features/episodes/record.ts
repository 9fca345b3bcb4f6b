import { requireRoom } from '../../config/storage-faults.ts';
import type { Progress, RolloutRecord } from '../../graph/record.ts';
import { isDisowned } from '../../jobs/disowned.ts';
import type { Project } from '../../jobs/project.ts';
import { lessonsFor } from '../../jobs/record.ts';
import type { RunEvent } from '../../shapes/event.ts';
import type { Message, ToolDefinition } from '../../shapes/message.ts';
import type { RolloutSpec } from '../../shapes/spec.ts';
import { UNTIMED_TOOLS } from '../../store/tables/spans.ts';
import { termsOfTask } from '../evals/tasks/copy.ts';
import type { FoundTask } from '../evals/tasks/find.ts';

/** All that an episode reads of the real record. */
export type Past = Pick<RolloutRecord, 'lessons' | 'isDisowned'>;

export function pastOf({ task, source }: FoundTask): Past {
  return {
    lessons: () => lessonsFor(source, termsOfTask(task, source)),
    isDisowned: (change) => isDisowned(source, change),
  };
}

/** An episode's record, which is in memory: no list, statistic, lesson or export ever hears of it. */
export function episodeRecord(workspace: Project, spec: RolloutSpec, past: Past) {
  const events: RunEvent[] = [];
  const transcript: Message[] = [];
  const keys: string[] = [];
  let tools: ToolDefinition[] | undefined;
  const spent = { steps: 0, activeMs: 0, tokens: 0, unpricedTokens: 0, costUsd: 0, costTodayUsd: 0 };
  const progress: Progress = {
    tip: spec.base,
    attempts: [],
    judgedThisRound: [],
    attemptsUsed: 0,
    work: null,
    branch: null,
    delivered: null,
  };
  const nothing = async () => {};
  const none = async () => [];
  const pastFinish = () => Promise.reject(new Error('An episode goes no further than `finish`.'));

  const record: RolloutRecord = {
    event: async (event) => void events.push(event),
    events: async (types) => events.filter(({ type }) => types.includes(type)),
    async span({ kind, name, durationMs, detail }) {
      // The wait for a reply is the trainer's, and so is not counted as a run counts its model's time.
      if (kind === 'model') return void spent.steps++;
      requireRoom(workspace.cache.home);
      if (kind !== 'tool' || UNTIMED_TOOLS.includes(name)) return;
      spent.activeMs += durationMs - Number(detail?.waitedMs ?? 0);
    },
    spending: async () => ({ ...spent }),

    // The Coder's is the only one.
    async conversation(_, offered) {
      tools ??= offered;
      return { tools, messages: [...transcript], keys };
    },
    async append(_, message, key) {
      transcript.push(message);
      if (key) keys.push(key);
    },

    progress: async () => progress,
    submitAttempt: async () => 1,
    async saveWork(commit) {
      progress.work = commit;
    },
    saveAnswer: nothing,
    saveFiles: nothing,
    savedFiles: async () => null,
    lessons: past.lessons,
    isDisowned: past.isDisowned,

    switches: async () => ({ allowLostTests: false, allowCheckChanges: false, debug: false }),
    messages: none,
    markRead: nothing,
    noteDraws: none,
    corrections: none,
    otherRuns: none,
    failedCalls: pastFinish,
    signals: pastFinish,
    settleSignal: pastFinish,
    editLessons: pastFinish,
    saveVerification: pastFinish,
    saveVerdict: pastFinish,
    noteAttempt: pastFinish,
    deliver: pastFinish,
  };
  return { record, transcript: transcript as readonly Message[] };
}
