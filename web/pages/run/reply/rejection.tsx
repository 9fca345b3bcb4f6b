import type { ReactNode } from 'react';
import type { Run } from '../../../../shapes/run.ts';
import { path, post } from '../../../api/client.ts';
import { useDraft } from '../../../state/draft.ts';
import { Button } from '../../../ui/button.tsx';
import { Form } from '../../../ui/form.tsx';
import { Failure } from '../../../ui/states.tsx';
import { useRunAction } from '../live/records.ts';
import { keepFocus } from './focus.ts';
import styles from './reply.module.css';

/** The rejection is on record by now, so leaving the page loses only the reason. */
export function RejectionReason({ run, onClose }: { run: Run; onClose(): void }): ReactNode {
  const [reason, setReason] = useDraft(`rejection.${run.id}`);
  const send = useRunAction(async () => {
    const rejected = await post<Run>(path`/v1/requests/${run.id}/verdict`, { accepted: false, reason });
    setReason('');
    onClose();
    return rejected;
  });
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
            Teach it
          </Button>
        </div>
      </div>
      <Failure error={send.error} />
    </Form>
  );
}
