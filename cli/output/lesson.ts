import { plural } from '../../config/words.ts';
import { describeEffect } from '../../memory/lessons/evidence.ts';
import type { CorrectionTotals, Excerpt, LessonCode } from '../../shapes/learning/correction.ts';
import type { Guard } from '../../shapes/learning/guard.ts';
import type { HoldoutGroup, Lesson, LessonHistory } from '../../shapes/learning/lesson.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { paint } from './terminal.ts';
import { indent, table } from './words.ts';

const LISTED_RUNS = 20;
const LISTED_FLAGS = 10;
const AUTHORS = { run: 'a run', person: 'a person', correction: 'a correction', agent: 'an agent, over MCP' };
export const ABOUT_PROPOSED =
  'No run is given a proposed lesson. `burnish lessons accept ID` takes one, and `retire ID` declines it.';
const MISSING = { gone: 'git no longer has these lines', hidden: 'hidden by .burnishignore' };

export function formatTotals({ given, stopped, repeated }: CorrectionTotals): string {
  const slips = `${plural(stopped, 'slip')} stopped before a person saw ${stopped === 1 ? 'it' : 'them'}`;
  return `${plural(given, 'correction')} given, ${slips}, ${repeated.toLocaleString('en')} had to be repeated`;
}

/** The columns of the trial show only when some lesson has been in it. */
export function formatLessons(lessons: Lesson[]): string {
  const hasTrial = lessons.some(({ trial }) => trial.shown.runs + trial.withheld.runs > 0);
  const trialOf = ({ trial, effect }: Lesson) =>
    hasTrial ? [shareOf(trial.shown), shareOf(trial.withheld), effect ? describeEffect(effect) : '-'] : [];
  const heading = ['ID', 'STATE', 'USES', ...(hasTrial ? ['SHOWN', 'WITHHELD', 'EFFECT'] : []), 'BY', 'LESSON'];
  const rows = lessons.map((lesson) => [
    lesson.id,
    stateOf(lesson),
    String(lesson.uses),
    ...trialOf(lesson),
    lesson.createdBy ?? '',
    oneLine(lesson.text, 80),
  ]);
  const notes = [
    hasTrial && 'SHOWN and WITHHELD are successes of runs in the trial. EFFECT is in points, with its 95% interval.',
    lessons.some(({ status }) => status === 'proposed') && ABOUT_PROPOSED,
  ];
  return [table([heading, ...rows]), ...notes.flatMap((note) => (note ? paint('dim', note) : []))].join('\n');
}

export function formatLesson(lesson: Lesson): string {
  const paths = lesson.paths.length > 0 ? `, for ${lesson.paths.join(' ')}` : '';
  return `${paint('bold', lesson.id)} ${stateOf(lesson)}${paths}\n${indent(lesson.text)}`;
}

export function formatWithGuard(lesson: Lesson): string {
  return lesson.guard ? `${formatLesson(lesson)}\n\n${formatGuard(lesson.guard)}` : formatLesson(lesson);
}

export function formatHistory(lesson: LessonHistory, { citations, slips, stopped }: LessonCode): string {
  const { runId, source, replacedBy, proposedAt, uses, trial, effect, runs, guard } = lesson;
  const facts = [
    ['from', `${runId && source === 'run' ? `run ${runId}` : AUTHORS[source]}, on ${dayOf(lesson.createdAt)}`],
    ...(lesson.createdBy ? [['by', lesson.createdBy]] : []),
    ['shown to', plural(uses, 'run')],
    ...(stopped > 0 ? [['stopped', plural(stopped, 'slip')]] : []),
    ...(effect ? [['successes', `${shareOf(trial.shown)} when shown, ${shareOf(trial.withheld)} when withheld`]] : []),
    ['effect', effect ? `${describeEffect(effect)} points` : 'not measured'],
    ...(proposedAt ? [['proposed', `on ${dayOf(proposedAt)}`]] : []),
    ...(replacedBy ? [['replaced by', replacedBy]] : []),
  ];
  const rows = runs
    .slice(0, LISTED_RUNS)
    .map((run) => [run.runId, run.status, run.withheld ? 'withheld' : 'shown', run.inTrial ? 'yes' : 'no']);
  return [
    formatLesson(lesson),
    table(facts),
    ...citations.map(formatCitation),
    ...(guard ? [formatGuard(guard)] : []),
    ...slips.map(formatSlip),
    ...(rows.length > 0 ? [table([['RUN', 'STATUS', 'LESSON', 'IN TRIAL'], ...rows])] : []),
    ...(runs.length > LISTED_RUNS ? [`… and ${runs.length - LISTED_RUNS} more, which --json lists.`] : []),
  ].join('\n\n');
}

function formatCitation(citation: LessonCode['citations'][number]): string {
  const { signal, at, runId, commit, url, author, words, code, repeat } = citation;
  const where = url ?? (commit ? `commit ${commit.slice(0, 7)}` : runId && `run ${runId}`);
  const source = [`${signal.replace('-', ' ')}${author ? ` by ${author}` : ''}`, where, dayOf(at)].filter(Boolean);
  const details = [
    ...(words ? [`"${oneLine(words, 300)}"`] : []),
    ...code.map((cited) => formatExcerpt(cited, cited.faulty ? ', objected to' : ', as corrected')),
  ];
  const heading = `${paint('bold', repeat ? 'Said again:' : 'Learned from:')} ${source.join(', ')}`;
  return [heading, ...details.map((detail) => indent(detail))].join('\n');
}

function formatSlip({ runId, attempt, stoppedBy, at, code }: LessonCode['slips'][number]): string {
  const heading = paint('bold', `Stopped by the ${stoppedBy === 'guard' ? 'guard' : 'Reviewer'}:`);
  const excerpts = code.map((excerpt) => indent(formatExcerpt(excerpt)));
  return [`${heading} run ${runId}, attempt ${attempt}, ${dayOf(at)}`, ...excerpts].join('\n');
}

function formatExcerpt({ commit, file, startLine, text, missing }: Excerpt, note = ''): string {
  const place = paint(
    'dim',
    `${file}:${startLine} at ${commit.slice(0, 7)}${note}${missing ? `: ${MISSING[missing]}` : ''}`,
  );
  if (text === null) return place;
  return `${place}\n${indent(table(text.split('\n').map((line, index) => [String(startLine + index), line])))}`;
}

export function formatGuard({ enforced, why, language, rule, constraints, utils, replay }: Guard): string {
  const lines = [
    ...(!enforced && why ? [why] : []),
    `${language}: ${JSON.stringify(constraints || utils ? { rule, constraints, utils } : rule)}`,
  ];
  if (replay && replay.commits > 0) {
    const { commits, flaggedCommits, flagged } = replay;
    const rows = flagged
      .slice(0, LISTED_FLAGS)
      .map(({ commit, file, line, code }) => [commit.slice(0, 7), `${file}:${line}`, oneLine(code, 80)]);
    lines.push(`It would have flagged ${flaggedCommits || 'none'} of the last ${plural(commits, 'commit')}.`);
    if (rows.length > 0) lines.push(indent(table(rows)));
    if (flagged.length > LISTED_FLAGS) lines.push('  … and more, which --json lists.');
  }
  return `${paint('bold', 'Guard:')} ${enforced ? 'enforced' : 'advice only'}\n${indent(lines.join('\n'))}`;
}

function stateOf(lesson: Lesson): string {
  const { status, retiredBecause, guard, stale } = lesson;
  if (status === 'retired') return retiredBecause ? `retired: ${retiredBecause}` : 'retired';
  return [standingOf(lesson), guard && (guard.enforced ? 'guard' : 'advice'), stale && 'stale']
    .filter(Boolean)
    .join(', ');
}

function standingOf({ status, pinned, source, standing }: Lesson): string {
  if (status === 'proposed') return status;
  if (pinned) return 'pinned';
  if (source === 'correction') return source;
  return source === 'person' ? 'by a person' : standing;
}

function shareOf({ runs, successes }: HoldoutGroup): string {
  return runs > 0 ? `${successes}/${runs}` : '-';
}

function dayOf(time: string): string {
  return time.slice(0, 10);
}
