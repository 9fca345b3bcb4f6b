// A run's events as the lines of its activity.

import type { RunEvent } from '../../../../shapes/event.ts';
import type { NumberedEvent } from '../../../api/events.ts';
import type { Tone } from '../../../ui/badge.tsx';
import { compact, decimal, duration, plural, shortCommit } from '../../../ui/format.ts';

interface Step {
  /** Who or what acted. */
  label: string;
  text: string;
  tone?: Tone;
}

export interface Line extends NumberedEvent {
  step: Step;
}

export function linesOf(events: NumberedEvent[]): Line[] {
  const lines: Line[] = [];
  const told = new Set<string>();
  for (const numbered of events) {
    const { event } = numbered;
    const step = stepOf(event);
    if (!step || isPauseFor(event, lines.at(-1)?.event)) continue;
    // A run that goes on after a pause prepares again, and repeats its warnings.
    if (event.type === 'prepared' || event.type === 'warning') {
      if (told.has(step.text)) continue;
      told.add(step.text);
    }
    const rival =
      event.type !== 'candidate' && event.type !== 'chosen' && 'candidate' in event ? event.candidate : undefined;
    lines.push({ ...numbered, step: { ...step, label: speaker(step.label, rival) } });
  }
  return lines;
}

/** Such as "coder 2", since the lines of rivals interleave. */
export function speaker(name: string, candidate?: number): string {
  return candidate ? `${name} ${candidate}` : name;
}

function isPauseFor(event: RunEvent, before: RunEvent | undefined): boolean {
  const hasAsked = before?.type === 'question' || before?.type === 'approval';
  return hasAsked && event.type === 'status' && event.status === 'needs_human';
}

const STOPS = {
  succeeded: { text: 'Delivered', tone: 'good' },
  answered: { text: 'Nothing needed to change', tone: 'good' },
  needs_human: { text: 'Paused', tone: 'warn' },
  budget_exhausted: { text: 'Out of budget', tone: 'bad' },
  failed: { text: 'Failed', tone: 'bad' },
  cancelled: { text: 'Cancelled', tone: 'neutral' },
} as const;

/** Undefined for an event that tells a person nothing, and for one of a type that a newer server has added. */
function stepOf(event: RunEvent): Step | undefined {
  switch (event.type) {
    case 'status': {
      if (event.status === 'queued' || event.status === 'running') return undefined;
      const { text, tone } = STOPS[event.status] ?? { text: event.status };
      const isExplained = event.reason && event.status !== 'cancelled';
      return { label: 'run', text: isExplained ? `${text}. ${event.reason}` : text, tone };
    }
    case 'prepared': {
      const tip = event.target ? `, the tip of ${event.target}` : '';
      return { label: 'prepare', text: `Worktree at ${shortCommit(event.base)}${tip}` };
    }
    case 'indexing':
      return event.done === 0 ? { label: 'index', text: `Reading ${plural(event.total, 'new file')}` } : undefined;
    case 'recalled':
      return { label: 'recall', text: briefingOf(event) };
    case 'lessons':
      return { label: 'recall', text: `${plural(event.lessons.length, 'lesson')} for the files just touched` };
    case 'companions':
      return { label: 'recall', text: `Usually changed too: ${event.files.join(', ')}` };
    case 'rules':
      return { label: 'recall', text: event.paths.join(', ') };
    case 'said':
      return { label: event.agent, text: event.text.trim() };
    case 'compacted': {
      const sizes = `from about ${compact(event.fromTokens)} to ${compact(event.toTokens)} tokens`;
      return { label: event.agent, text: `Context compacted ${sizes}` };
    }
    case 'escalated':
      return { label: 'coder', text: `${event.model} takes over` };
    case 'debugging':
      return {
        label: 'coder',
        text: event.cause === 'request' ? 'Debug mode' : 'Debug mode, after a repeated failure',
      };
    case 'tool':
      return { label: event.agent, text: event.subject };
    case 'check': {
      const result = `${event.name} on ${event.on} ${event.passed ? 'passed' : 'failed'}`;
      const text = `${result} ${event.cached ? 'before' : `in ${duration(event.durationMs)}`}`;
      return { label: 'check', text, tone: event.passed ? undefined : 'bad' };
    }
    case 'attempt':
      return { label: 'review', text: verdictOf(event), tone: event.attempt.accepted ? 'good' : 'bad' };
    case 'candidate': {
      // The rest of a reason tells how to continue, which only the chosen candidate can.
      const how =
        event.stop.reason?.split(/(?<=\.) |\n/)[0] ??
        (event.stop.cause === 'no-change' ? 'needs no change' : 'accepted');
      return { label: 'rivals', text: `Candidate ${event.candidate} of ${event.candidates}: ${how}` };
    }
    case 'chosen':
      return { label: 'rivals', text: `Candidate ${event.candidate} is the best` };
    case 'learned': {
      const retired = event.retired.length > 0 ? `, ${event.retired.length} retired` : '';
      if (event.lessons.length === 0 && !retired) return undefined;
      return { label: 'remember', text: `${plural(event.lessons.length, 'lesson')} learned${retired}` };
    }
    case 'question':
      return { label: 'question', text: event.text, tone: 'warn' };
    case 'approval':
      return event.state === 'asked'
        ? { label: 'approval', text: 'The Coder wants to run', tone: 'warn' }
        : { label: 'approval', text: event.state === 'granted' ? 'Approved' : 'Refused' };
    case 'refreshed':
      return {
        label: 'refresh',
        text: `Brought up to date with ${shortCommit(event.base)}, as ${shortCommit(event.commit)}`,
      };
    case 'resolving':
      return { label: 'refresh', text: `The branch conflicts with ${event.target}`, tone: 'warn' };
    case 'footing': {
      const { rewritten, commits, merged, conflicts } = event;
      const parts = [
        rewritten && 'A person has rewritten the branch.',
        commits.length > 0 && `Builds on ${plural(commits.length, 'commit')} that others added.`,
        merged && `Brings in ${merged}.`,
        conflicts.length > 0 && `The Coder resolves conflicts in ${plural(conflicts.length, 'file')}.`,
      ].filter(Boolean);
      return parts.length > 0 ? { label: 'branch', text: parts.join(' ') } : undefined;
    }
    case 'ci':
      return { label: 'ci', text: `Failed on ${shortCommit(event.commit)}: ${event.checks.join(', ')}`, tone: 'warn' };
    case 'message':
      return { label: 'message', text: event.text, tone: 'accent' };
    case 'warning':
      return { label: 'warning', text: event.text, tone: 'warn' };
    default:
      return undefined;
  }
}

function briefingOf(event: Extract<RunEvent, { type: 'recalled' }>): string {
  const { rules, helpers, lessons, files = [], precedents = [], conventions = [] } = event;
  return [
    [...rules, plural(helpers.length, 'helper'), plural(lessons.length, 'lesson')].join(', '),
    ...(files.length > 0 ? [`Likely files: ${files.join(', ')}`] : []),
    ...(conventions.length > 0 ? [`Conventions from ${conventions.join(', ')}`] : []),
    ...precedents.map(({ commit, subject }) => `Like ${shortCommit(commit)}: ${subject}`),
  ].join('\n');
}

function verdictOf({ attempt, omitted = {} }: Extract<RunEvent, { type: 'attempt' }>): string {
  const { accepted, reward, failedChecks, duplicates, violations, lostTests, evasions, review } = attempt;
  const { flaky, redAtBase } = attempt;
  const faults = [
    ...failedChecks.map(({ name }) => `${name} failed`),
    duplicates.length > 0 && plural(duplicates.length + (omitted.duplicates ?? 0), 'duplicate'),
    violations.length > 0 && plural(violations.length + (omitted.violations ?? 0), 'broken guard'),
    lostTests.length > 0 && plural(lostTests.length + (omitted.lostTests ?? 0), 'lost test'),
    evasions.length > 0 && plural(evasions.length, 'evaded check'),
    review?.approved === false && 'the Reviewer objects',
  ].filter(Boolean);
  // The lines above an accepted attempt may say that its tests failed.
  const excused = [
    flaky.length > 0 && plural(flaky.length, 'flaky test'),
    redAtBase.length > 0 && `${plural(redAtBase.length, 'test')} red at the base`,
  ].filter(Boolean);
  const [verdict, link, reasons] = accepted ? ['accepted', ', with ', excused] : ['rejected', ': ', faults];
  return `${verdict}${reasons.length > 0 ? link + reasons.join(', ') : ''}. Reward ${decimal(reward?.total)}`;
}
