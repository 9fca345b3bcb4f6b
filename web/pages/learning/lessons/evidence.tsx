import { Pin, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Effect, Lesson, Standing } from '../../../../shapes/learning/lesson.ts';
import { path } from '../../../api/client.ts';
import { useRepositoryName } from '../../../api/repositories.ts';
import { Interval } from '../../../charts/interval.tsx';
import { useAddress } from '../../../state/address.ts';
import { Badge, LabelBadge } from '../../../ui/badge.tsx';
import { plural, points } from '../../../ui/format.ts';
import { Time } from '../../../ui/time.tsx';
import styles from './lessons.module.css';
import { AUTHORS, describeGroup, describeInterval, isByPerson, STANDINGS, whyRetired } from './wording.ts';

/** Where a lesson stands, where it came from, and what became of it. */
export function Facts({ lesson }: { lesson: Lesson }): ReactNode {
  const { status, source, standing, runId, replacedBy } = lesson;
  const address = useAddress();
  const repository = useRepositoryName()(lesson.repo);
  const isActive = status === 'active';
  const isJudged = standing !== 'unproven' || (isActive && !isByPerson(lesson));
  return (
    <div className={styles.facts}>
      <Marks lesson={lesson} />
      {isJudged && <LabelBadge {...STANDINGS[standing]} />}
      {isActive && lesson.pinned && (
        <Badge tone="accent">
          <Pin />
          Pinned
        </Badge>
      )}
      {repository && <span>{repository}</span>}
      <span>
        {runId ? <Link href={address(path`/requests/${runId}`)}>{AUTHORS[source]}</Link> : AUTHORS[source]},{' '}
        <Time at={lesson.createdAt} />
      </span>
      {lesson.createdBy && source !== 'run' && <span>By {lesson.createdBy}</span>}
      {lesson.paths.length > 0 && (
        <span>
          For <code>{lesson.paths.join(', ')}</code>
        </span>
      )}
      {status === 'proposed' ? (
        <span>{plural(lesson.citations.length, 'citation')}</span>
      ) : (
        <span>{lesson.uses > 0 ? `Shown to ${plural(lesson.uses, 'run')}` : 'Not shown to a run'}</span>
      )}
      {isActive && lesson.proposedAt && <span>Offered for learnings.md</span>}
      {status === 'retired' && (
        <span>
          {whyRetired(lesson)}.{' '}
          {replacedBy && <Link href={address(path`/learning/lessons/${replacedBy}`)}>What replaced it</Link>}
        </span>
      )}
    </div>
  );
}

/** What is out of the ordinary about it. */
export function Marks({ lesson: { status, guard, stale } }: { lesson: Lesson }): ReactNode {
  if (status === 'retired') return <Badge tone="warn">Retired</Badge>;
  return (
    <>
      {status === 'proposed' && <Badge tone="accent">Proposed</Badge>}
      {guard && (
        <Badge tone={guard.enforced ? 'accent' : 'neutral'}>
          <ShieldCheck />
          {guard.enforced ? 'Guard' : 'Guard, as advice'}
        </Badge>
      )}
      {stale && <Badge tone="warn">Stale: its code is gone</Badge>}
    </>
  );
}

/** Shows nothing until runs have gone both with the lesson and without it. */
export function HoldoutResult({ lesson: { effect, standing, trial } }: { lesson: Lesson }): ReactNode {
  if (!effect) return null;
  return (
    <div className={styles.facts}>
      <EffectMark effect={effect} standing={standing} />
      <span>
        <strong>{points(effect.estimate)} points</strong> ({describeInterval(effect)})
      </span>
      <span>
        {describeGroup(trial.shown)} succeeded when shown, {describeGroup(trial.withheld)} when withheld
      </span>
    </div>
  );
}

export function EffectMark({ effect, standing }: { effect: Effect; standing: Standing }): ReactNode {
  const label = `The effect on success, with its 95% interval: ${describeInterval(effect)} points`;
  return (
    <span data-tone={STANDINGS[standing].tone}>
      <Interval {...effect} min={-1} max={1} label={label} />
    </span>
  );
}
