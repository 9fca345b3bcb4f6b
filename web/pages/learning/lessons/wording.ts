import type { Citation, Effect, HoldoutGroup, Lesson, Retirement } from '../../../../shapes/learning/lesson.ts';
import type { Label } from '../../../ui/badge.tsx';
import { count, points } from '../../../ui/format.ts';

export const STANDINGS: Record<Lesson['standing'], Label> = {
  unproven: { label: 'Unproven', tone: 'neutral' },
  proven: { label: 'Proven', tone: 'good' },
  harmful: { label: 'Harmful', tone: 'bad' },
};

export const AUTHORS: Record<Lesson['source'], string> = {
  run: 'Taught by a run',
  correction: 'A correction',
  person: 'Written by a person',
  agent: 'Recorded by an agent',
};

export const SIGNALS: Record<Citation['signal'], string> = {
  run: 'A run',
  message: 'A follow-up',
  'review-comment': 'A review comment',
  rejection: 'A rejection',
  revert: 'A revert',
  edit: 'An edit after the merge',
};

const RETIREMENTS: Record<Retirement, string> = {
  replaced: 'The Memory model merged or corrected it',
  wrong: 'The Memory model found it wrong',
  harmful: 'Its trial showed that it lowers success',
  budget: 'There was no room for it',
  person: 'A person retired it',
  adopted: 'It was merged into learnings.md',
  declined: 'A person took it off the branch burnish/learnings',
};

export function whyRetired({ retiredBecause, replacedBy, proposedAt }: Lesson): string {
  if (retiredBecause === 'declined' && !proposedAt) return 'A person declined it';
  if (retiredBecause === 'person' && replacedBy) return 'A person edited it';
  return retiredBecause ? RETIREMENTS[retiredBecause] : 'No reason is on record';
}

export function isByPerson({ source }: Lesson): boolean {
  return source === 'person' || source === 'correction';
}

export function whyUnmeasured(lesson: Lesson): string {
  const { status, pinned } = lesson;
  if (status === 'proposed') return 'No run is given it until a person accepts it.';
  if (status === 'retired') return 'Its effect was never measured.';
  if (pinned || isByPerson(lesson)) return 'It is never withheld, so its effect is not measured.';
  return 'Its effect is measured once runs have gone both with it and without it.';
}

export function describeInterval({ low, high }: Effect): string {
  return `${points(low)} to ${points(high)}`;
}

export function describeGroup({ successes, runs }: HoldoutGroup): string {
  return `${count(successes)} of ${count(runs)}`;
}
