import { askForLessons, NO_ANSWER } from '../../agents/memory.ts';
import { accountOfRun, type ToolTrouble } from '../../agents/memory-accounts.ts';
import { groupBy } from '../../config/group-by.ts';
import { messageOf, Problem } from '../../config/problem.ts';
import { storageFaultIn } from '../../config/storage-faults.ts';
import { chooseCode, codeOfProof, codeWrittenIn } from '../../memory/lessons/cited-code.ts';
import { checkFailedByMachine } from '../../memory/lessons/machine-faults.ts';
import { type Citation, isKeptByPerson } from '../../shapes/learning/lesson.ts';
import { drawCorrections } from '../corrections.ts';
import { doubtfulBaseline } from '../judge/baseline.ts';
import type { State, Update } from '../pipeline.ts';
import { fullRequest, type RolloutRecord } from '../record.ts';
import type { Rollout } from '../rollout.ts';
import { SHUTDOWN } from '../stop.ts';

/** A tool that fails this often in a round is worth a word. */
const MANY_FAILURES = 3;
const FAILURES_SHOWN = 3;

/** Updates the lessons, after success and failure alike. The commit and its rewards stand whatever happens here. */
export async function remember(rollout: Rollout, { stop }: State): Promise<Update> {
  // A provider's failure says nothing about this repository. What a person has said waits for the next round, or the night.
  if (stop?.status === 'failed' || !rollout.spec.learns || !rollout.session.models.memory) return {};
  const orWarn = <T>(warning: string, work: Promise<T>) =>
    work.catch(async (error: unknown) => {
      if (rollout.signal.reason === SHUTDOWN || storageFaultIn(error)) throw error;
      await rollout.log.event({ type: 'warning', text: `${warning} ${messageOf(error)}` });
    });

  const earlier = await learnedSoFar(rollout.record);
  // A replay must not bring back a lesson that another run has retired since.
  if (earlier === 'run') return {};
  const heard = await orWarn('The night will try again to learn from your message.', learnFromMessages(rollout));
  await orWarn('No lesson was recorded.', learnFromRun(rollout, { wasAsked: heard !== 0 || earlier === 'message' }));
  return {};
}

/** Gives how many there were. One that the Coder has yet to read belongs to the next round. */
async function learnFromMessages(rollout: Rollout): Promise<number> {
  const { record } = rollout;
  const read = (await record.messages()).filter((message) => message.read);
  const { signals: all, request } = await record.signals();
  const signals = all.filter(({ messageId, stalls }) => stalls === 0 && read.some(({ id }) => id === messageId));
  let hasStalled = false;
  for (const signal of signals) {
    const edits = await drawCorrections(rollout, signal, { request, lessons: await record.lessons() });
    await record.settleSignal(signal.id, edits);
    hasStalled ||= !edits;
  }
  if (hasStalled) throw new Problem('unavailable', NO_ANSWER);
  return signals.length;
}

async function learnFromRun(rollout: Rollout, { wasAsked }: { wasAsked: boolean }): Promise<void> {
  const { spec, record, session, repository, isHidden, scrub } = rollout;
  const { runId, base } = spec;
  const progress = await record.progress();
  const judged = progress.attempts.filter((attempt) => attempt.reward);
  const thisRound = judged.filter(({ commit }) => progress.judgedThisRound.includes(commit));
  // Another rival's question may have put the chosen one's attempts in an earlier round.
  const attempts = spec.chosen || thisRound.length > 0 ? judged : [];
  const last = attempts.at(-1);
  const troubles = await troublesOf(record);
  // A round that only did as it was told has nothing to add to the person's words.
  const isNews = wasAsked ? thisRound.some(({ accepted }) => !accepted) : last !== undefined;
  if (!isNews && troubles.length === 0) return;

  // It is only looked up, since after rivals there is no worktree to measure in.
  const baseline = last ? await doubtfulBaseline(rollout, last.parent, rollout.baselineScope) : [];
  const broken = checkFailedByMachine(attempts, baseline);
  if (broken) throw new Problem('unavailable', `The ${broken} check failed in a way that may be the machine's fault.`);

  const code = { git: repository.git, isHidden, scrub };
  const request = (await record.signals()).request && (await fullRequest(spec, record));
  const account = accountOfRun(code, { request, base, attempts, troubles });
  const recorded = await askForLessons(session, account, {
    ...code,
    name: `memory/${spec.round}`,
    lessons: await record.lessons(),
    mayReplace: (lesson) => !isKeptByPerson(lesson),
  });
  if (!recorded) throw new Problem('unavailable', NO_ANSWER);

  const citable = async () => {
    if (account.proof) return codeOfProof(code, account.proof);
    return last?.accepted ? codeWrittenIn(code, { from: last.parent, to: last.commit }) : [];
  };
  const written = recorded.add.length > 0 ? await citable() : [];
  const add = recorded.add.map(({ cites: _, ...lesson }) => {
    const citation: Citation = {
      signal: 'run',
      at: new Date().toISOString(),
      runId,
      code: chooseCode(written, lesson),
    };
    return { ...lesson, citations: [citation] };
  });
  await record.editLessons({ add, retire: recorded.retire });
}

/** The shell's commands are told apart by their program, since each fails for reasons of its own. */
async function troublesOf(record: RolloutRecord): Promise<ToolTrouble[]> {
  // A refused `finish` is a verdict on the work, and no fault of a tool.
  const failed = (await record.failedCalls()).filter(({ name }) => name !== 'finish');
  const calls = failed.map(({ name, detail }) => {
    const [args, result] = [String(detail.arguments), String(detail.result)];
    const program = name === 'run' && args.match(/"command":\s*"([^\s"\\]+)/)?.[1];
    return { tool: program ? `${name} (${program})` : name, arguments: args, result };
  });
  return [...groupBy(calls, ({ tool }) => tool)]
    .filter(([, failures]) => failures.length >= MANY_FAILURES)
    .map(([tool, failures]) => {
      const distinct = new Map(failures.map((failure) => [failure.result, failure]));
      return { tool, times: failures.length, examples: [...distinct.values()].slice(-FAILURES_SHOWN) };
    });
}

/** What this round had last learned from, if it is being replayed. */
async function learnedSoFar(record: RolloutRecord): Promise<'run' | 'message' | undefined> {
  const last = (await record.events(['attempt', 'message', 'learned'])).at(-1);
  if (last?.type !== 'learned') return undefined;
  const corrections = await record.corrections();
  return last.lessons.some(({ id }) => corrections.includes(id)) ? 'message' : 'run';
}
