import { type ReactNode, useState } from 'react';
import type { UserMessage } from '../../../../features/requests/shapes.ts';
import type { Run } from '../../../../shapes/run.ts';
import { useMaySteer } from '../../../api/caller.ts';
import { path, post } from '../../../api/client.ts';
import { useDraft } from '../../../state/draft.ts';
import { useIdempotencyKey } from '../../../state/idempotency-key.ts';
import { STATUSES } from '../../../ui/badge.tsx';
import { Button, OptionsButton } from '../../../ui/button.tsx';
import { Form } from '../../../ui/form.tsx';
import { Failure, WithCommands } from '../../../ui/states.tsx';
import { type Options, Switches } from '../../requests/request-options.tsx';
import type { Progress } from '../live/progress.ts';
import { useOverview, useRunAction } from '../live/records.ts';
import { ExactCommand } from './exact-command.tsx';
import { keepFocus } from './focus.ts';
import { awaited, lastShown, REPLY_KINDS, refusal, replyKindOf } from './kinds.ts';
import styles from './reply.module.css';

/** One field for every kind of message, so that the words and the focus stay when the run changes under them. */
export function Reply({ run, progress }: { run: Run; progress: Progress }): ReactNode {
  const [text, setText] = useDraft(`run.${run.id}`);
  const [switched, setSwitched] = useState<Options>({});
  const switches = { ...useOverview(run.id)?.switches, ...switched };
  const [showsSwitches, setShowsSwitches] = useState(false);
  const maySteer = useMaySteer(run);
  const once = useIdempotencyKey();
  const send = useRunAction(async ({ message, onSent }: { message: UserMessage; onSent?(): void }) => {
    // Events go on arriving after a lost answer, and do not make the message another.
    const continued = await once({ ...message, lastEventId: undefined }, (headers) =>
      post<Run>(path`/v1/requests/${run.id}/messages`, message, headers),
    );
    setSwitched({});
    onSent?.();
    return continued;
  });

  const asking = awaited(run.status, progress);
  const lastEventId = lastShown(run.status, progress);
  const kind = replyKindOf(run.status, asking);
  const { label, hint, button } = REPLY_KINDS[kind];
  const isApproval = kind === 'approval';

  function submit(): void {
    const message = { text: isApproval ? refusal(text) : text, lastEventId, ...switched };
    send.mutate({ message, onSent: () => setText('') });
  }

  function approve(): void {
    send.mutate({ message: { text: 'approve', lastEventId, ...switched } });
  }

  const tone = run.reason ? STATUSES[run.status].tone : undefined;
  if (!maySteer) {
    return (
      (asking ?? run.reason ?? run.answer) && (
        <div className={`message-box ${styles.reply}`} data-tone={tone}>
          <div className={styles.need}>
            <Need run={run} asking={asking} />
          </div>
        </div>
      )
    );
  }

  return (
    <Form aria-label="Message to the Coder" onSubmit={submit}>
      <div className={`message-box ${styles.reply}`} data-tone={tone}>
        <div className={styles.need} aria-live="polite">
          <Need run={run} asking={asking} />
        </div>
        <textarea
          aria-label={label}
          placeholder={hint}
          rows={1}
          required={!isApproval}
          readOnly={send.isPending}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <div className={styles.controls}>
          <OptionsButton
            isOpen={showsSwitches}
            isSet={Object.values(switches).some(Boolean)}
            onToggle={setShowsSwitches}
          />
          <Button
            type="submit"
            look={run.reason && !isApproval ? 'primary' : 'plain'}
            title="Ctrl+Enter"
            isBusy={send.isPending}
          >
            {button}
          </Button>
          {isApproval && (
            <Button ref={keepFocus} needs="admin" look="primary" isBusy={send.isPending} onClick={approve}>
              Approve
            </Button>
          )}
        </div>
        <div className={styles.switches} hidden={!showsSwitches}>
          <Switches options={switches} onChange={(change) => setSwitched({ ...switched, ...change })} />
        </div>
      </div>
      <Failure error={send.error} />
    </Form>
  );
}

function Need({ run, asking }: { run: Run; asking: Progress['asking'] }): ReactNode {
  if (asking?.type === 'question') {
    return (
      <>
        <h2>The Coder asks</h2>
        <p className="prose">{asking.text}</p>
      </>
    );
  }
  if (asking?.type === 'approval') {
    return (
      <>
        <h2>The Coder wants to run a command</h2>
        <ExactCommand command={asking.command} />
        <p>There is no sandbox. If you approve, it runs once, with the permissions of the server's user.</p>
      </>
    );
  }
  if (run.answer) {
    return (
      <>
        <h2>Nothing needed to change</h2>
        <p className="prose">{run.answer}</p>
      </>
    );
  }
  return (
    run.reason && (
      <p className="prose">
        <WithCommands text={run.reason} />
      </p>
    )
  );
}
