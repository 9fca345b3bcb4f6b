import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../../../api/client.ts';
import type { NumberedEvent } from '../../../api/events.ts';
import { useAddress } from '../../../state/address.ts';
import { plural } from '../../../ui/format.ts';
import styles from './head.module.css';

/** In the words that the Coder was given, whatever the lessons say now. */
export function Recalled({ ids, events }: { ids: string[]; events: NumberedEvent[] }): ReactNode {
  if (ids.length === 0) return null;
  const given = events.flatMap(({ event }) => (event.type === 'recalled' ? event.lessons : []));
  const lessons = ids.map((id) => given.findLast((lesson) => lesson.id === id) ?? { id, text: id });
  return (
    <details className={styles.recalled}>
      <summary className="muted small">{plural(ids.length, 'lesson')} recalled</summary>
      <LessonLinks lessons={lessons} />
    </details>
  );
}

export function LessonLinks({ lessons }: { lessons: { id: string; text: string }[] }): ReactNode {
  const address = useAddress();
  return (
    <ul className={styles.lessons}>
      {lessons.map(({ id, text }) => (
        <li key={id}>
          <Link href={address(path`/learning/lessons/${id}`)}>{text}</Link>
        </li>
      ))}
    </ul>
  );
}
