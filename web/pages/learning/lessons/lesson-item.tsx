import type { MouseEvent, ReactNode } from 'react';
import type { Lesson } from '../../../../shapes/learning/lesson.ts';
import { path, post } from '../../../api/client.ts';
import { useAction } from '../../../api/queries.ts';
import { Button } from '../../../ui/button.tsx';
import { Failure } from '../../../ui/states.tsx';
import { Facts } from './evidence.tsx';
import { LessonForm, useOpener } from './lesson-form.tsx';
import styles from './lessons.module.css';
import { isByPerson } from './wording.ts';

type Action = 'pin' | 'unpin' | 'retire' | 'restore' | 'add' | 'accept';

/** What a person has just done, and the lesson that came of it. */
export interface LessonChange {
  action: Action | 'edit';
  lesson: Lesson;
}

interface LessonItemProps {
  lesson: Lesson;
  /** Its text, as a link or not. */
  words: ReactNode;
  onDone(change: LessonChange): void;
  children?: ReactNode;
}

export function perform(action: Action, { id, text, paths, repo }: Lesson): Promise<Lesson> {
  return action === 'add' ? post('/v1/lessons', { text, paths, repo }) : post(path`/v1/lessons/${id}/${action}`);
}

/** A lesson, with all that can be done to it. */
export function LessonItem({ lesson, words, onDone, children }: LessonItemProps): ReactNode {
  const editor = useOpener();
  const change = useAction(async (action: Action) => onDone({ action, lesson: await perform(action, lesson) }));
  const isActive = lesson.status === 'active';
  const isProposed = lesson.status === 'proposed';

  async function save(text: string): Promise<void> {
    const edited = await post<Lesson>(path`/v1/lessons/${lesson.id}/edit`, { text });
    if (edited.id !== lesson.id) onDone({ action: 'edit', lesson: edited });
  }

  function button({ action, label, meaning }: ActionButton): ReactNode {
    // The second click of a double click would land on what has taken this button's place.
    const act = (event: MouseEvent) => event.detail < 2 && change.mutate(action);
    return (
      <Button needs="admin" look="quiet" title={meaning} isBusy={change.isPending} onClick={act}>
        {label}
      </Button>
    );
  }

  return (
    <div className={styles.item}>
      <div className={styles.text}>{words}</div>
      <div className={styles.actions}>
        {(isActive || isProposed) && (
          <Button needs="admin" ref={editor.button} look="quiet" aria-expanded={editor.isOpen} onClick={editor.toggle}>
            Edit
          </Button>
        )}
        {isActive && !isByPerson(lesson) && button(lesson.pinned ? UNPIN : PIN)}
        {isProposed && button(ACCEPT)}
        {button(lastButtonFor(lesson))}
      </div>
      <Facts lesson={lesson} />
      {children}
      {editor.isOpen && <LessonForm lesson={lesson} save={save} onClose={editor.close} />}
      <Failure error={change.error} />
    </div>
  );
}

interface ActionButton {
  action: Action;
  label: string;
  meaning: string;
}

const PIN: ActionButton = {
  action: 'pin',
  label: 'Pin',
  meaning: 'Never withhold it, and let only a person retire it',
};
const UNPIN: ActionButton = { action: 'unpin', label: 'Unpin', meaning: 'Hand it back to its trial' };
const RETIRE: ActionButton = { action: 'retire', label: 'Retire', meaning: 'Stop recalling it. You can restore it' };
const ACCEPT: ActionButton = { action: 'accept', label: 'Accept', meaning: 'Give it to runs from now on' };
const DECLINE: ActionButton = { action: 'retire', label: 'Decline', meaning: 'It will not be proposed again' };

function lastButtonFor({ status, retiredBecause, source }: Lesson): ActionButton {
  if (status !== 'retired') return status === 'proposed' ? DECLINE : RETIRE;
  if (retiredBecause === 'declined' && source === 'correction')
    return { action: 'restore', label: 'Restore', meaning: 'Make it a proposal again' };
  if (retiredBecause === 'person')
    return { action: 'restore', label: 'Restore', meaning: 'Recall it again, with its evidence' };
  return { action: 'add', label: 'Add as your own', meaning: 'Make a new lesson of these words' };
}
