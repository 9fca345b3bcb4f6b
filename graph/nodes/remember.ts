import { askForLessons } from '../../agents/memory.ts';
import { messageOf, Problem } from '../../config/problem.ts';
import { storageFaultIn } from '../../config/storage-faults.ts';
import { checkFailedByMachine } from '../../memory/lessons/machine-faults.ts';
import { relevantLessons } from '../../memory/recall/lessons.ts';
import type { ActiveLesson } from '../../store/tables/lessons/lessons.ts';
import { visibleDiff } from '../../workspace/git/diff.ts';
import { doubtfulBaseline } from '../judge/baseline.ts';
import type { State, Update } from '../pipeline.ts';
import { fullRequest, type RolloutRecord } from '../record.ts';
import type { Rollout } from '../rollout.ts';
import { SHUTDOWN } from '../stop.ts';

const STORED_LESSONS_SHOWN = 20;

/** Updates the lessons, after success and failure alike. The commit and its rewards stand whatever happens here. */
export async function remember(rollout: Rollout, { stop }: State): Promise<Update> {
  // A provider's failure says nothing about this repository.
  if (stop?.status === 'failed' || !rollout.spec.learns) return {};
  try {
    await learn(rollout);
  } catch (error) {
    if (rollout.signal.reason === SHUTDOWN || storageFaultIn(error)) throw error;
    await rollout.log.event({ type: 'warning', text: `No lesson was recorded. ${messageOf(error)}` });
  }
  return {};
}

async function learn(rollout: Rollout): Promise<void> {
  const { spec, record, session, repository, isHidden } = rollout;
  const { base } = spec;
  const progress = await record.progress();
  const attempts = progress.attempts.filter((attempt) => attempt.reward);
  const last = attempts.at(-1);
  // Another rival's question may have put the chosen one's attempts in an earlier round.
  const isNews = spec.chosen || progress.judgedThisRound.length > 0;
  if (!last || !isNews || (await hasLearned(record))) return;

  const diff = await visibleDiff(repository.git, { from: base, to: last.commit }, isHidden);
  if (!session.models.memory) return;

  // It is only looked up, since after rivals there is no worktree to measure in.
  const baseline = await doubtfulBaseline(rollout, last.parent, rollout.baselineScope);
  const broken = checkFailedByMachine(attempts, baseline);
  if (broken) throw new Problem('unavailable', `The ${broken} check failed in a way that may be the machine's fault.`);

  const request = await fullRequest(spec, record);
  const lessons = await lessonsToEdit(record, [request, ...attempts.map(({ summary }) => summary), diff].join('\n'));
  const edits = await askForLessons(session, { name: `memory/${spec.round}`, request, attempts, diff, lessons });
  await record.editLessons(edits);
}

/** The related lessons, then the newest: a run can outdate a lesson with which it shares no word. */
async function lessonsToEdit(record: RolloutRecord, topic: string): Promise<ActiveLesson[]> {
  const active = await record.lessons();
  return [...new Set([...relevantLessons(active, topic), ...active])].slice(0, STORED_LESSONS_SHOWN);
}

/** A replay must not bring back a lesson that another run has retired since. */
async function hasLearned(record: RolloutRecord): Promise<boolean> {
  return (await record.events(['attempt', 'learned'])).at(-1)?.type === 'learned';
}
