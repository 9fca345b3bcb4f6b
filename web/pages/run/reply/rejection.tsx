import { type ReactNode, useState } from 'react';
import type { Lesson } from '../../../../shapes/learning/lesson.ts';
import type { Run } from '../../../../shapes/run.ts';
import { path, post } from '../../../api/client.ts';
import { useDraft } from '../../../state/draft.ts';
import { Button } from '../../../ui/button.tsx';
import { Form } from '../../../ui/form.tsx';
import { Failure, Notice, WithCommands } from '../../../ui/states.tsx';
import { LessonLinks } from '../head/head.tsx';
import { useRunAction } from '../live/records.ts';
import { keepFocus } from './focus.ts';
import styles from './reply.module.css';

interface Taught {
  learned: Lesson[];
  learningFault: string | null;
}

/** The rejection is on record by now, so leaving the page loses only the reason. */
export function RejectionReason({ run, onClose }: { run: Run; onClose(): void }): ReactNode {
  const [reason, setReason] = useDraft(`rejection.${run.id}`);
  const [taught, setTaught] = useState<Taught>();
  const send = useRunAction(async () => {
    const { learned, learningFault, ...rejected } = await post<Run & Taught>(path`/v1/requests/${run.id}/verdict`, {
      accepted: false,
      reason,
    });
    setReason('');
    setTaught({ learned, learningFault });
    return rejected;
  });
  if (taught) return <Learned {...taught} />;
  return (
    <Form aria-label="Reason for the rejection" onSubmit={() => send.mutate()}>
      <div className={`message-box ${styles.reply}`} data-tone="accent">
        <div className={styles.need}>
          <h2>Rejected. What was wrong?</h2>
          <p>Burnish learns from your reason, so that you need not say it again.</p>
        </div>
        <textarea
          // biome-ignore lint/a11y/noAutofocus: it appears when a person presses Reject.
          autoFocus
          aria-label="Your reason"
          placeholder="Such as: we never build SQL from strings"
          rows={1}
          required
          readOnly={send.isPending}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && onClose()}
        />
        <div className={styles.controls}>
          <Button ref={keepFocus} look="quiet" onClick={onClose}>
            Skip
          </Button>
          <Button ref={keepFocus} type="submit" look="primary" title="Ctrl+Enter" isBusy={send.isPending}>
            {send.isPending ? 'Learning…' : 'Teach it'}
          </Button>
        </div>
      </div>
      <Failure error={send.error} />
    </Form>
  );
}

/** It takes the focus from the form that it replaces. */
function Learned({ learned, learningFault }: Taught): ReactNode {
  const none = learningFault
    ? `Your reason is on record, and has yet to teach. ${learningFault}`
    : 'Your reason is on record. No lesson was drawn from it.';
  return (
    <div ref={takeFocus} role="status" aria-label="Learned" tabIndex={-1}>
      <Notice tone={learningFault ? 'warn' : 'neutral'}>
        {learned.length > 0 ? (
          <>
            <strong>Burnish has learned</strong>
            <LessonLinks lessons={learned} />
          </>
        ) : (
          <p className="prose">
            <WithCommands text={none} />
          </p>
        )}
      </Notice>
    </div>
  );
}

function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}
