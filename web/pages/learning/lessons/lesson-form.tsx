import { type ReactNode, type RefObject, useRef, useState } from 'react';
import type { Lesson } from '../../../../shapes/learning/lesson.ts';
import { useAction } from '../../../api/queries.ts';
import { useDraft } from '../../../state/draft.ts';
import { Button } from '../../../ui/button.tsx';
import { Form } from '../../../ui/form.tsx';
import { Failure } from '../../../ui/states.tsx';
import styles from './lessons.module.css';

interface LessonFormProps {
  /** The lesson that is edited; none for a new one. */
  lesson?: Lesson;
  save(text: string): Promise<unknown>;
  onClose(): void;
  /** Under the words. */
  fields?: ReactNode;
  /** Beside the buttons. */
  children?: ReactNode;
}

/** What was typed outlasts Escape and a reload. Only Cancel throws it away. */
export function LessonForm({ lesson, save, onClose, fields, children }: LessonFormProps): ReactNode {
  const [draft, setDraft] = useDraft(`lesson.${lesson?.id ?? 'new'}`);
  const saving = useAction(async (text: string) => {
    await save(text);
    discard();
  });

  function discard(): void {
    setDraft('');
    onClose();
  }

  return (
    <Form onSubmit={() => saving.mutate(draft || (lesson?.text ?? ''))}>
      <textarea
        ref={focusAtEnd}
        className={styles.words}
        aria-label={lesson ? 'The lesson' : 'The new lesson'}
        placeholder="What to do, and when, in a sentence or two"
        required
        defaultValue={draft || lesson?.text}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && onClose()}
      />
      {fields}
      <Failure error={saving.error} />
      <div className="row">
        <p className={styles.hint}>{hintFor(lesson)} </p>
        {children}
        <Button onClick={discard}>Cancel</Button>
        <Button type="submit" look="primary" title="Ctrl+Enter" isBusy={saving.isPending}>
          Save
        </Button>
      </div>
    </Form>
  );
}

function hintFor(lesson: Lesson | undefined): string {
  if (!lesson) return 'A lesson of your own is never withheld, and only a person can retire it.';
  if (lesson.status === 'proposed') return 'It stays a proposal until you accept it.';
  return 'New words make a new lesson of your own. The old one is retired, and keeps its evidence.';
}

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

interface Opener {
  isOpen: boolean;
  /** For the button that opens the form, which gets the focus back. */
  button: RefObject<HTMLButtonElement | null>;
  toggle(): void;
  close(): void;
}

export function useOpener(): Opener {
  const [isOpen, setIsOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);

  function close(): void {
    setIsOpen(false);
    button.current?.focus();
  }

  return { isOpen, button, toggle: () => setIsOpen(!isOpen), close };
}
