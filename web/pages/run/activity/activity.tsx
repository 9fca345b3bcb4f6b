import { ArrowDown } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Connection } from '../../../api/events.ts';
import { Button } from '../../../ui/button.tsx';
import { plural } from '../../../ui/format.ts';
import { Empty, Loading } from '../../../ui/states.tsx';
import type { Progress } from '../live/progress.ts';
import { keepFocus } from '../reply/focus.ts';
import styles from './activity.module.css';
import { ActivityLine } from './line.tsx';
import { linesOf } from './steps.ts';

/** How many lines are drawn at first, and added at each asking. */
const PAGE = 200;
const NEAR_THE_END_PX = 24;

interface ActivityProps {
  runId: string;
  progress: Progress;
  connection: Connection;
}

export function Activity({ runId, progress, connection }: ActivityProps): ReactNode {
  const { events, speech } = progress;
  const lines = useMemo(() => linesOf(events), [events]);
  // While the reader is away from the end, the first line is held, so that nothing moves under their eyes.
  const [held, hold] = useState<number>();
  const first = held ?? Math.max(lines.length - PAGE, 0);
  const drawn = useMemo(
    () => lines.slice(first).map((line) => <ActivityLine key={line.id} runId={runId} line={line} events={events} />),
    [runId, lines, first, events],
  );

  const log = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (held === undefined) log.current?.scrollTo(0, log.current.scrollHeight);
  });

  function noteWhereTheReaderIs(): void {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = log.current ?? {};
    hold(scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX ? undefined : first);
  }

  if (events.length === 0 && connection !== 'resting') return <Loading />;
  if (lines.length === 0)
    return <Empty title="Nothing yet">The steps show here once a worker has taken the run.</Empty>;
  return (
    <div className={styles.activity}>
      <section
        ref={log}
        className={styles.log}
        aria-label="Activity"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach.
        tabIndex={0}
        onScroll={noteWhereTheReaderIs}
        onToggle={({ newState }) => (newState === 'open' ? hold(first) : noteWhereTheReaderIs())}
      >
        {first > 0 && (
          <div className={styles.earlier}>
            <Button ref={keepFocus} look="quiet" onClick={() => hold(Math.max(first - PAGE, 0))}>
              Show more of the {plural(first, 'earlier step')}
            </Button>
          </div>
        )}
        <ol>
          {drawn}
          {speech && (
            <li className={styles.line} data-type="said" aria-busy>
              <span className={styles.label}>{speech.agent}</span>
              <p className="prose">{speech.text}</p>
            </li>
          )}
        </ol>
      </section>
      {held !== undefined && (
        <div className={styles.toEnd}>
          <Button ref={keepFocus} onClick={() => hold(undefined)}>
            <ArrowDown />
            To the end
          </Button>
        </div>
      )}
    </div>
  );
}
