import { ArrowDown } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Connection } from '../../../api/events.ts';
import { Button } from '../../../ui/button.tsx';
import { plural } from '../../../ui/format.ts';
import { Empty, Loading } from '../../../ui/states.tsx';
import type { Progress } from '../live/progress.ts';
import { keepFocus } from '../reply/focus.ts';
import styles from './activity.module.css';
import { ActivityLine } from './line.tsx';
import { linesOf } from './steps.ts';
import { useReadingPlace } from './use-reading-place.ts';

interface ActivityProps {
  runId: string;
  progress: Progress;
  connection: Connection;
}

export function Activity({ runId, progress, connection }: ActivityProps): ReactNode {
  const { events, speech } = progress;
  const lines = useMemo(() => linesOf(events), [events]);
  const { scroller, first, isFollowing, follow, stay, onScroll, showEarlier } = useReadingPlace(lines.length);
  const drawn = useMemo(
    () => lines.slice(first).map((line) => <ActivityLine key={line.id} runId={runId} line={line} events={events} />),
    [runId, lines, first, events],
  );

  if (events.length === 0 && connection !== 'resting') return <Loading />;
  if (lines.length === 0)
    return <Empty title="Nothing yet">The steps show here once a worker has taken the run.</Empty>;
  return (
    <div className={styles.activity}>
      <section
        ref={scroller}
        className={styles.log}
        aria-label="Activity"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach.
        tabIndex={0}
        onScroll={onScroll}
        onToggle={({ newState }) => (newState === 'open' ? stay() : onScroll())}
      >
        {first > 0 && (
          <div className={styles.earlier}>
            <Button ref={keepFocus} look="quiet" onClick={showEarlier}>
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
      {!isFollowing && (
        <div className={styles.toEnd}>
          <Button ref={keepFocus} onClick={follow}>
            <ArrowDown />
            To the end
          </Button>
        </div>
      )}
    </div>
  );
}
