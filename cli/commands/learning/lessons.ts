import * as lessons from '../../../app/learning/lessons.ts';
import { validate } from '../../../config/validation.ts';
import { plural } from '../../../config/words.ts';
import { describeEffect } from '../../../memory/lessons/evidence.ts';
import { type HoldoutGroup, type Lesson, type LessonHistory, LessonText } from '../../../shapes/learning/lesson.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { type CommonOptions, NO_LIMIT, toId } from '../../command.ts';
import { checkoutOf, command } from '../../context.ts';
import { paint } from '../../output/terminal.ts';
import { indent, table } from '../../output/words.ts';

const LISTED_RUNS = 20;
const AUTHORS = { run: 'a run', person: 'a person', correction: 'a correction', agent: 'an agent, over MCP' };

const byId = (_: CommonOptions, id: string) => ({ id: toId(id) });
const toText = (written: string) => validate(LessonText, written, 'The lesson');

export const list = command(lessons.listLessons, {
  input: ({ all }: CommonOptions & { all?: boolean }) => ({
    status: all ? undefined : ('active' as const),
    limit: NO_LIMIT,
  }),
  async text({ items }, options) {
    if (items.length > 0) return formatLessons(items);
    const remedy = 'Runs teach them, and `burnish lessons add TEXT` adds yours.';
    return `${await checkoutOf(options)} has no ${options.all ? '' : 'active '}lessons. ${remedy}`;
  },
});

export const add = command(lessons.addLesson, { input: (_, text) => ({ text: toText(text) }), text: formatLesson });

export const edit = command(lessons.editLesson, {
  input(_, idAndText) {
    const [id = '', ...words] = idAndText.trim().split(' ');
    return { id: toId(id), text: toText(words.join(' ')) };
  },
  text: formatLesson,
});

export const show = command(lessons.getLesson, { input: byId, text: formatHistory });
export const pin = command(lessons.pinLesson, { input: byId, text: formatLesson });
export const unpin = command(lessons.unpinLesson, { input: byId, text: formatLesson });
export const retire = command(lessons.retireLesson, { input: byId, text: formatLesson });
export const restore = command(lessons.restoreLesson, { input: byId, text: formatLesson });

function formatLessons(lessons: Lesson[]): string {
  const rows = lessons.map((lesson) => [
    lesson.id,
    stateOf(lesson),
    String(lesson.uses),
    shareOf(lesson.trial.shown),
    shareOf(lesson.trial.withheld),
    lesson.effect ? describeEffect(lesson.effect) : '-',
    oneLine(lesson.text, 80),
  ]);
  const legend = 'SHOWN and WITHHELD are successes of runs in the trial. EFFECT is in points, with its 95% interval.';
  return `${table([['ID', 'STATE', 'USES', 'SHOWN', 'WITHHELD', 'EFFECT', 'LESSON'], ...rows])}\n${paint('dim', legend)}`;
}

function formatLesson(lesson: Lesson): string {
  return `${paint('bold', lesson.id)} ${stateOf(lesson)}\n${indent(lesson.text)}`;
}

function formatHistory(lesson: LessonHistory): string {
  const { runId, source, replacedBy, proposedAt, uses, trial, effect, runs } = lesson;
  const facts = [
    ['from', `${runId ? `run ${runId}` : AUTHORS[source]}, on ${lesson.createdAt.slice(0, 10)}`],
    ['shown to', plural(uses, 'run')],
    ...(effect ? [['successes', `${shareOf(trial.shown)} when shown, ${shareOf(trial.withheld)} when withheld`]] : []),
    ['effect', effect ? `${describeEffect(effect)} points` : 'not measured'],
    ...(proposedAt ? [['proposed', `on ${proposedAt.slice(0, 10)}`]] : []),
    ...(replacedBy ? [['replaced by', replacedBy]] : []),
  ];
  const rows = runs
    .slice(0, LISTED_RUNS)
    .map((run) => [run.runId, run.status, run.withheld ? 'withheld' : 'shown', run.inTrial ? 'yes' : 'no']);
  return [
    formatLesson(lesson),
    table(facts),
    ...(rows.length > 0 ? [table([['RUN', 'STATUS', 'LESSON', 'IN TRIAL'], ...rows])] : []),
    ...(runs.length > LISTED_RUNS ? [`… and ${runs.length - LISTED_RUNS} more, which --json lists.`] : []),
  ].join('\n\n');
}

function stateOf({ status, retiredBecause, pinned, source, standing }: Lesson): string {
  if (status === 'retired') return retiredBecause ? `retired: ${retiredBecause}` : 'retired';
  if (pinned) return 'pinned';
  return source === 'person' ? 'by a person' : standing;
}

function shareOf({ runs, successes }: HoldoutGroup): string {
  return runs > 0 ? `${successes}/${runs}` : '-';
}
