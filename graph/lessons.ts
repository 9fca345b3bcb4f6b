// Which lessons reach the Coder and the Reviewer, and when.
import { BRIEFING_CHARACTERS } from '../agents/briefing-budget.ts';
import { type FileNote, type FirstTouch, onFirstTouch } from '../agents/first-touch.ts';
import { describeLessons, sizeOfLesson, takeWithin } from '../agents/lessons.ts';
import { firstFew, plural } from '../config/words.ts';
import { isDueToRetire } from '../memory/lessons/curation.ts';
import { drawFor, isTrusted } from '../memory/lessons/holdout.ts';
import { correctionsFirst, rankLessons, undocumented } from '../memory/recall/lessons.ts';
import { filesAbout } from '../memory/recall/relevance.ts';
import { charactersIn, type Model } from '../models/model.ts';
import { isKeptByPerson } from '../shapes/learning/lesson.ts';
import type { ActiveLesson } from '../store/tables/lessons/lessons.ts';
import type { Range } from '../workspace/git/diff.ts';
import { changedFiles } from '../workspace/git/trees.ts';
import { globsMatcher } from '../workspace/globs.ts';
import { isSameFile } from '../workspace/test-files.ts';
import type { Rollout } from './rollout.ts';

/** For the Reviewer, and for all that one Coder is told as it touches files. It holds whatever fits into a briefing. */
const CHARACTERS = BRIEFING_CHARACTERS;
const WINDOW_SHARE = 0.1;
const MOST_FROM_RUNS = 5;
const MOST_NAMED = 20;
/** Enough of a diff for an embedder to tell what it is about. */
const EMBEDDED_DIFF = 4000;

export const briefly = (lessons: ActiveLesson[]) => lessons.map(({ id, text }) => ({ id, text }));

const roomIn = (model?: Model) => Math.min(CHARACTERS, model ? charactersIn(model, WINDOW_SHARE) : CHARACTERS);

/**
 * Takes out those that chance withholds from this run, and notes `entering` as the run's own. A lesson enters when it
 * first falls due, before anyone can have read it, so whether a run counts as evidence never depends on its draw.
 */
export async function afterHoldout(
  { spec, record, settings }: Rollout,
  lessons: ActiveLesson[],
  entering = lessons,
): Promise<ActiveLesson[]> {
  if (!spec.learns || lessons.length === 0) return lessons;
  const draw = (lesson: ActiveLesson) => drawFor(lesson, { runId: spec.runId, holdout: settings.lessons.holdout });
  const noted = await record.noteDraws(entering.map(draw));
  const isWithheld = (lesson: ActiveLesson) =>
    (noted.find(({ lessonId }) => lessonId === lesson.id) ?? draw(lesson)).withheld;
  // A person may have pinned one since its draw.
  return lessons.filter((lesson) => isTrusted(lesson) || !isWithheld(lesson));
}

/** Gives the Coder a lesson that its briefing lacked, when it first touches one of that lesson's files. */
export async function scopedLessons(rollout: Rollout): Promise<FirstTouch> {
  const { spec, record, session } = rollout;
  const briefing = (await record.events(['recalled'])).find((event) => event.type === 'recalled');
  const isIn = (list: { id: string }[] | undefined, { id }: ActiveLesson) => list?.some((one) => one.id === id);
  // The Reviewer will enforce a correction that was made elsewhere since the briefing, so the Coder must hear of it.
  const isNew = (lesson: ActiveLesson) =>
    isKeptByPerson(lesson) && lesson.runId !== spec.runId && isIn(briefing?.omitted?.corrections, lesson) === false;

  const notes = undocumented(await record.lessons(), briefing?.entries ?? [])
    .filter((lesson) => !isIn(briefing?.lessons, lesson) && !isDueToRetire(lesson))
    .flatMap((lesson) => {
      const note: FileNote & { lesson: ActiveLesson } = { id: `lesson-${lesson.id}`, lesson };
      if (isNew(lesson) && lesson.paths.length === 0) return note;
      const isAbout = filesOf(lesson);
      return isAbout ? { ...note, isAbout } : [];
    });

  return onFirstTouch(session, {
    notes,
    room: roomIn(session.models.coder),
    async compose(due, room) {
      const lessons = due.map(({ lesson }) => lesson);
      const chosen = correctionsFirst(rankLessons(lessons, { request: spec.prompt }), MOST_FROM_RUNS);
      const fitting = room > 0 ? takeWithin(chosen, room, sizeOfLesson) : [];
      const omitted = chosen.slice(fitting.length).filter(isKeptByPerson);
      const given = await afterHoldout(rollout, fitting);
      const text = describeLessons(given, { omitted });
      return text
        ? { text, event: { type: 'lessons', lessons: briefly(given), omitted: briefly(omitted) } }
        : undefined;
    },
  });
}

/** A lesson is for the files that its paths match. A correction that has none is at least for those that it cites. */
function filesOf(lesson: ActiveLesson): ((file: string) => boolean) | undefined {
  if (lesson.paths.length > 0) return globsMatcher(lesson.paths);
  const cited = isKeptByPerson(lesson) ? filesAbout(lesson) : [];
  return cited.length > 0 ? (file) => cited.some((other) => isSameFile(file, other)) : undefined;
}

/** Those that bear on a change: every correction that is for its files while they fit, and then the best from runs. */
export async function reviewLessons(
  rollout: Rollout,
  lessons: ActiveLesson[],
  { from, to, diff }: Range & { diff: string },
): Promise<ActiveLesson[]> {
  const { spec, repository, memory, session } = rollout;
  const files = (await changedFiles(repository.git, from, to)).map(({ path }) => path);
  const inScope = lessons.filter(({ paths }) => paths.length === 0 || files.some(globsMatcher(paths)));
  const cosines = await memory.nearness(
    inScope.map(({ text }) => text),
    `${spec.prompt}\n${diff.slice(0, EMBEDDED_DIFF)}`,
  );
  const bearing = rankLessons(inScope, { request: spec.prompt, files, diff, cosines }).filter(
    ({ lesson, bears }) => bears || isKeptByPerson(lesson),
  );

  const chosen = correctionsFirst(bearing, MOST_FROM_RUNS);
  const due = takeWithin(chosen, roomIn(session.models.reviewer), sizeOfLesson);
  const omitted = chosen
    .slice(due.length)
    .filter(isKeptByPerson)
    .map(({ id }) => id);
  if (omitted.length > 0) {
    const text = `The Reviewer had no room for ${plural(omitted.length, 'correction')}: ${firstFew(omitted, MOST_NAMED)}. Retire some, or give the narrow ones paths.`;
    await rollout.log.event({ type: 'warning', text });
  }
  // One with paths can still reach the Coder, and then only after a rejection that the lesson itself may have caused.
  const scoped = due.filter(({ paths }) => paths.length > 0);
  return afterHoldout(rollout, due, scoped);
}
