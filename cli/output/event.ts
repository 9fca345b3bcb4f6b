import { firstFew, firstOf, plural, seconds } from '../../config/words.ts';
import type { RunEvent } from '../../shapes/event.ts';
import { oneLine } from '../../workspace/shell/clip.ts';
import { formatAttempt } from './attempt.ts';
import { paint, progress } from './terminal.ts';
import { indent } from './words.ts';

const LABEL_WIDTH = 9;
const LIKELY_SHOWN = 3;
const LESSONS_SHOWN = 10;

export function showEvent(event: RunEvent): void {
  const lines = formatEvent(event);
  if (lines) progress(lines);
}

/** An event as lines of live progress; undefined for one that tells a person nothing. */
export function formatEvent(event: RunEvent): string | undefined {
  const rival = event.type !== 'candidate' && event.type !== 'chosen' && 'candidate' in event && event.candidate;
  const labelled = (label: string, text: string) => underLabel(rival ? `${label} ${rival}` : label, text);
  switch (event.type) {
    case 'prepared': {
      const tip = event.target ? `, the tip of ${event.target}` : '';
      return labelled('prepare', `worktree at ${event.base.slice(0, 7)}${tip}`);
    }
    case 'check': {
      const result = event.passed ? paint('green', 'passed') : paint('red', 'failed');
      const when = paint('dim', event.cached ? 'before' : seconds(event.durationMs));
      return labelled('check', `${event.name} on ${event.on} ${result} ${when}`);
    }
    case 'indexing':
      return event.done === 0 ? labelled('index', `reading ${plural(event.total, 'new file')}`) : undefined;
    case 'recalled':
      return labelled('recall', formatRecalled(event));
    case 'lessons':
      return labelled('recall', formatLessons(event.lessons, event.omitted).join('\n'));
    case 'companions':
      return labelled('recall', `usually changed too: ${event.files.join(', ')}`);
    case 'rules':
      return labelled('recall', event.paths.join(', '));
    case 'said':
      return labelled(event.agent, paint('dim', oneLine(event.text, 160)));
    case 'compacted':
      return labelled(event.agent, `context compacted from about ${event.fromTokens} to ${event.toTokens} tokens`);
    case 'escalated':
      return labelled('coder', `${event.model} takes over`);
    case 'debugging':
      return labelled('coder', event.cause === 'request' ? 'debug mode' : 'debug mode, after the same failure twice');
    case 'tool': {
      const call = `${event.name} ${paint('dim', oneLine(event.subject, 80))}`;
      return labelled(event.agent, event.errorClass ? `${call} ${paint('red', event.errorClass)}` : call);
    }
    case 'attempt': {
      const omitted = Object.values(event.omitted ?? {}).reduce((sum, count) => sum + count, 0);
      const rest =
        omitted > 0 ? `\n${indent(`… and ${plural(omitted, 'further finding')}, in \`burnish show --json\``)}` : '';
      return labelled('review', formatAttempt(event.attempt) + rest);
    }
    case 'candidate': {
      const { candidate, candidates, stop } = event;
      // The rest of a reason tells how to continue, which only the chosen candidate can.
      const how = stop.reason?.split(/(?<=\.) |\n/)[0] ?? (stop.cause === 'no-change' ? 'needs no change' : 'accepted');
      return labelled('rivals', `candidate ${candidate} of ${candidates}: ${how}`);
    }
    case 'chosen':
      return labelled('rivals', `candidate ${event.candidate} is the best`);
    case 'learned': {
      const added = event.lessons.map(({ text }) => `lesson: ${text}`);
      const retired = event.retired.map((id) => `retired: ${id}`);
      return labelled('remember', [...added, ...retired].join('\n'));
    }
    case 'footing': {
      const { rewritten, commits, merged, conflicts } = event;
      const lines = [
        rewritten && 'was rewritten by a person',
        commits.length > 0 && `builds on ${plural(commits.length, 'commit')} that others added`,
        merged && `brings in ${merged}`,
        conflicts.length > 0 && `conflicts in ${oneLine(conflicts.map(({ file }) => file).join(', '), 200)}`,
      ].filter(Boolean);
      return lines.length > 0 ? labelled('branch', lines.join('\n')) : undefined;
    }
    case 'ci':
      return labelled('ci', `failed: ${oneLine(event.checks.join(', '), 200)}`);
    case 'warning':
      return labelled('warning', paint('yellow', event.text));
    case 'token':
    case 'status':
    case 'node':
    case 'question':
    case 'approval':
    case 'refreshed':
    case 'resolving':
    case 'message':
      return undefined;
  }
}

function formatRecalled(event: Extract<RunEvent, { type: 'recalled' }>): string {
  const { rules, helpers, lessons, omitted, entries = [], files = [], precedents = [], conventions = [] } = event;
  return [
    [...rules, plural(helpers.length, 'helper'), plural(lessons.length, 'lesson')].join(', '),
    ...(files.length > 0 ? [`likely: ${firstFew(files, LIKELY_SHOWN)}`] : []),
    ...precedents.slice(0, 1).map(({ commit, subject }) => `like: ${commit.slice(0, 7)} ${oneLine(subject)}`),
    ...(conventions.length > 0 ? [`conventions: ${conventions.join(', ')}`] : []),
    ...formatLessons(lessons, omitted?.corrections ?? []),
    ...entries.map(({ path, text }) => `${path}: ${oneLine(text, 120)}`),
  ].join('\n');
}

/** Every correction that did not fit is named: the first few by their words, and the rest by their ids. */
function formatLessons(given: { text: string }[], omitted: { id: string; text: string }[]): string[] {
  const rest = omitted.slice(LESSONS_SHOWN).map(({ id }) => id);
  const unfit = [
    ...omitted.slice(0, LESSONS_SHOWN).map(({ id, text }) => `did not fit: ${id} ${oneLine(text)}`),
    ...(rest.length > 0 ? [`did not fit: ${rest.join(', ')}`] : []),
  ];
  const lines = given.map(({ text }) => `lesson: ${text}`);
  return [...firstOf(lines, LESSONS_SHOWN), ...unfit.map((line) => paint('yellow', line))];
}

function underLabel(label: string, text: string): string {
  return `${paint('cyan', `${label} `.padEnd(LABEL_WIDTH))}${text.replaceAll('\n', `\n${' '.repeat(LABEL_WIDTH)}`)}`;
}
