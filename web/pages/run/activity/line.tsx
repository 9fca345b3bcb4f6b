import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../../../api/client.ts';
import type { NumberedEvent } from '../../../api/events.ts';
import { useAddress } from '../../../state/address.ts';
import { Folded } from '../../../ui/folded.tsx';
import { LessonLinks } from '../head/lessons.tsx';
import { Exactly } from '../reply/exactly.tsx';
import styles from './activity.module.css';
import type { Line } from './steps.ts';
import { ToolCall } from './tool-call.tsx';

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
      {event.type === 'approval' && event.state === 'asked' && <Exactly command={event.command} />}
      {event.type === 'learned' && <LessonLinks lessons={event.lessons} />}
    </>
  );
}

function AttemptLink({ runId, number }: { runId: string; number: number }): ReactNode {
  const address = useAddress();
  return <Link href={address(path`/requests/${runId}/attempts/${number}`)}>Attempt {number}</Link>;
}
