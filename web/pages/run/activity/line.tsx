import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { path } from '../../../api/client.ts';
import type { NumberedEvent } from '../../../api/events.ts';
import { Revealed } from '../../../code/revealed.tsx';
import { useAddress } from '../../../state/address.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Folded } from '../../../ui/folded.tsx';
import { duration, plural } from '../../../ui/format.ts';
import { Loaded } from '../../../ui/states.tsx';
import { Details } from '../details.tsx';
import { LessonLinks } from '../head/head.tsx';
import type { EventOf } from '../live/progress.ts';
import { useTrace } from '../live/records.ts';
import { ExactCommand } from '../reply/exact-command.tsx';
import { SpanTexts } from '../trace/span-texts.tsx';
import styles from './activity.module.css';
import { spanOfCall } from './span-of-call.ts';
import type { Line } from './steps.ts';

const asTime = new Intl.DateTimeFormat('en', { timeStyle: 'medium', hourCycle: 'h23' });

interface LineProps {
  runId: string;
  line: Line;
  events: NumberedEvent[];
}

export function ActivityLine(props: LineProps): ReactNode {
  const { at, event, step } = props.line;
  const moment = new Date(at);
  return (
    <li className={styles.line} data-type={event.type} data-tone={step.tone}>
      <span className={styles.label}>{step.label}</span>
      <div>
        <Words {...props} />
      </div>
      <time dateTime={at} title={moment.toDateString()}>
        {asTime.format(moment)}
      </time>
    </li>
  );
}

function Words({ runId, line: { id, event, step }, events }: LineProps): ReactNode {
  if (event.type === 'tool') return <ToolCall event={event} runId={runId} eventId={id} events={events} />;
  if (event.type === 'attempt') {
    return (
      <p>
        <AttemptLink runId={runId} number={event.attempt.number} /> {step.text}
      </p>
    );
  }
  return (
    <>
      <Folded text={step.text} />
      {event.type === 'approval' && event.state === 'asked' && <ExactCommand command={event.command} />}
      {(event.type === 'learned' || event.type === 'lessons') && <LessonLinks lessons={event.lessons} />}
      {event.type === 'recalled' && <Unfit corrections={event.omitted?.corrections ?? []} />}
      {event.type === 'lessons' && <Unfit corrections={event.omitted} />}
    </>
  );
}

function Unfit({ corrections }: { corrections: { id: string; text: string }[] }): ReactNode {
  if (corrections.length === 0) return null;
  return (
    <details>
      <summary>{plural(corrections.length, 'correction')} did not fit in the briefing</summary>
      <LessonLinks lessons={corrections} />
    </details>
  );
}

function AttemptLink({ runId, number }: { runId: string; number: number }): ReactNode {
  const address = useAddress();
  return <Link href={address(path`/requests/${runId}/attempts/${number}`)}>Attempt {number}</Link>;
}

interface CallProps {
  runId: string;
  eventId: number;
  events: NumberedEvent[];
}

/** The trace is read only once a call is opened. */
function ToolCall({ event, ...call }: CallProps & { event: EventOf<'tool'> }): ReactNode {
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
            <Details>
              <SpanTexts span={span} />
            </Details>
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
