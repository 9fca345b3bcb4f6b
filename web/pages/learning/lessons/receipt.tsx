import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useAction } from '../../../api/queries.ts';
import { Button } from '../../../ui/button.tsx';
import { Failure } from '../../../ui/states.tsx';
import { type Deed, perform } from './lesson-item.tsx';
import styles from './lessons.module.css';

const WORDS: Partial<Record<Deed['action'], string>> = {
  add: 'Added',
  edit: 'Replaced by',
  retire: 'Retired',
  restore: 'Restored',
};

/** Tells what has moved a lesson into or out of the list. It takes the focus, as the button that had it may be gone. */
export function Receipt({ deed, onChange }: { deed: Deed; onChange(next: Deed | undefined): void }): ReactNode {
  const words = WORDS[deed.action];
  const box = useRef<HTMLDivElement>(null);
  const undo = useAction(async () => onChange({ action: 'restore', lesson: await perform('restore', deed.lesson) }));
  useEffect(() => box.current?.focus({ preventScroll: true }), []);
  if (!words) return null;

  return (
    <div ref={box} className={styles.receipt} role="status" tabIndex={-1}>
      <div>
        <p>
          <strong>{words}:</strong> {deed.lesson.text}
        </p>
        {deed.action === 'retire' && (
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
