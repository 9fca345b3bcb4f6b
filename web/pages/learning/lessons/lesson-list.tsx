import { Plus, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import type { Lesson } from '../../../../shapes/learning/lesson.ts';
import { path } from '../../../api/client.ts';
import { useAction, useListing } from '../../../api/queries.ts';
import { useAddress, useChoice, useRepo } from '../../../state/address.ts';
import { Button } from '../../../ui/button.tsx';
import { Select } from '../../../ui/form.tsx';
import { Section } from '../../../ui/page.tsx';
import { Empty, Failure, Listed } from '../../../ui/states.tsx';
import { Words } from '../corrections/lesson-code.tsx';
import { HoldoutResult } from './evidence.tsx';
import { useOpener } from './lesson-form.tsx';
import { type LessonChange, LessonItem, perform } from './lesson-item.tsx';
import styles from './lessons.module.css';
import { NewLesson } from './new-lesson.tsx';

const PAGE = 20;
const STATUS_OPTIONS = [
  { value: 'active', label: 'Active' },
  { value: 'retired', label: 'Retired' },
  { value: 'all', label: 'All' },
];

export function LessonList(): ReactNode {
  const [status = 'active', setStatus] = useChoice('status', STATUS_OPTIONS);
  // It is not polled: a new lesson would shift the rows under the pointer.
  const lessons = useListing<Lesson>('/v1/lessons', {
    query: { repo: useRepo(), status: status === 'all' ? undefined : status, limit: PAGE },
  });
  const adder = useOpener();
  const [change, setChange] = useState<LessonChange>();

  function tell(next: LessonChange | undefined): void {
    setChange(next);
    if (!next) adder.button.current?.focus({ preventScroll: true });
  }

  const actions = (
    <>
      <Select label="Status" value={status} options={STATUS_OPTIONS} onChange={setStatus} />
      <Button needs="admin" ref={adder.button} aria-expanded={adder.isOpen} onClick={adder.toggle}>
        <Plus />
        Add a lesson
      </Button>
    </>
  );
  const empty =
    status === 'retired' ? (
      <Empty title="No retired lessons">A lesson that is retired stays here, with its evidence.</Empty>
    ) : (
      <Empty title={status === 'all' ? 'No lessons yet' : 'No active lessons'}>
        Runs teach them. Add your own here, or with <code>burnish lessons add TEXT</code>.
      </Empty>
    );

  return (
    <Section title="Lessons" actions={actions}>
      {adder.isOpen && <NewLesson onDone={tell} onClose={adder.close} />}
      <Listed listing={lessons} empty={empty}>
        {(items) => <Items lessons={items} onDone={tell} />}
      </Listed>
      {change && <ChangeNotice key={`${change.action} ${change.lesson.id}`} change={change} onChange={tell} />}
    </Section>
  );
}

/** Shows only while some wait, or one has just been decided. */
export function ProposedLessons(): ReactNode {
  const lessons = useListing<Lesson>('/v1/lessons', { query: { repo: useRepo(), status: 'proposed', limit: 5 } });
  const [change, setChange] = useState<LessonChange>();
  if (!lessons.data?.length && !change) return null;
  return (
    <Section title="Proposed lessons" about="Drawn from past review comments. No run is given one until you accept it.">
      <Listed listing={lessons} empty={<Empty title="No more lessons wait for you" />}>
        {(items) => <Items lessons={items} onDone={setChange} />}
      </Listed>
      {change && <ChangeNotice key={change.lesson.id} change={change} onChange={setChange} />}
    </Section>
  );
}

function Items({ lessons, onDone }: { lessons: Lesson[]; onDone(change: LessonChange): void }): ReactNode {
  const address = useAddress();
  return (
    <ul className={styles.list}>
      {lessons.map((lesson) => (
        <li key={lesson.id}>
          <LessonItem
            lesson={lesson}
            words={<Link href={address(path`/learning/lessons/${lesson.id}`)}>{lesson.text}</Link>}
            onDone={onDone}
          >
            {lesson.status === 'proposed' && lesson.citations[0]?.words && <Words text={lesson.citations[0].words} />}
            <HoldoutResult lesson={lesson} />
          </LessonItem>
        </li>
      ))}
    </ul>
  );
}

const WORDS: Partial<Record<LessonChange['action'], string>> = {
  add: 'Added',
  edit: 'Replaced by',
  retire: 'Retired',
  restore: 'Restored',
  accept: 'Accepted',
};

/** Tells what has moved a lesson into or out of the list. It takes the focus, as the button that had it may be gone. */
function ChangeNotice({
  change,
  onChange,
}: {
  change: LessonChange;
  onChange(next: LessonChange | undefined): void;
}): ReactNode {
  const isDeclined = change.lesson.retiredBecause === 'declined';
  const words = isDeclined ? 'Declined' : WORDS[change.action];
  const box = useRef<HTMLDivElement>(null);
  const undo = useAction(async () => onChange({ action: 'restore', lesson: await perform('restore', change.lesson) }));
  useEffect(() => box.current?.focus({ preventScroll: true }), []);
  if (!words) return null;

  return (
    <div ref={box} className={styles.receipt} role="status" tabIndex={-1}>
      <div>
        <p>
          <strong>{words}:</strong> {change.lesson.text}
        </p>
        {change.action === 'retire' && (
          <Button isBusy={undo.isPending} onClick={() => undo.mutate()}>
            Undo
          </Button>
        )}
        <Button look="quiet" aria-label="Dismiss" onClick={() => onChange(undefined)}>
          <X />
        </Button>
      </div>
      <Failure error={undo.error} />
    </div>
  );
}
