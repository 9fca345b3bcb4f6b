import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { path } from '../../../api/client.ts';
import type { NumberedEvent } from '../../../api/events.ts';
import { Revealed } from '../../../code/revealed.tsx';
import { useAddress } from '../../../state/address.ts';
import { Badge } from '../../../ui/badge.tsx';
import { duration } from '../../../ui/format.ts';
import { Loaded } from '../../../ui/states.tsx';
import type { EventOf } from '../live/progress.ts';
import { useTrace } from '../live/records.ts';
import { Pairs } from '../pairs.tsx';
import { SpanTexts } from '../trace/span-texts.tsx';
import styles from './activity.module.css';
import { spanOfCall } from './span-of-call.ts';

interface CallProps {
  runId: string;
  eventId: number;
  events: NumberedEvent[];
}

/** The trace is read only once a call is opened. */
export function ToolCall({ event, ...call }: CallProps & { event: EventOf<'tool'> }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details className={styles.call} onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>
        <code>{event.name}</code> {event.errorClass && <Badge tone="bad">{event.errorClass}</Badge>}{' '}
        <code className="muted">
          <Revealed text={event.subject} kind="command" />
        </code>
      </summary>
      {isOpen && <Traced {...call} />}
    </details>
  );
}

function Traced({ runId, eventId, events }: CallProps): ReactNode {
  const trace = useTrace(runId);
  const address = useAddress();
  return (
    <Loaded query={trace}>
      {({ spans }) => {
        const span = spanOfCall(eventId, events, spans);
        if (!span)
          return <p className="muted">{trace.isFetching ? 'Reading…' : 'The trace does not have this call.'}</p>;
        return (
          <div className="stack">
            <Pairs>
              <SpanTexts span={span} />
            </Pairs>
            <p className="muted small">
              It took {duration(span.durationMs)}.{' '}
              <Link href={address(path`/requests/${runId}/trace`, { span: span.id })}>See it in the trace</Link>
            </p>
          </div>
        );
      }}
    </Loaded>
  );
}
