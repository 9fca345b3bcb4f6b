import { Fragment, type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { HoldoutGroup, Lesson, LessonHistory, LessonUse } from '../../../../shapes/learning/lesson.ts';
import { path } from '../../../api/client.ts';
import { useJson } from '../../../api/queries.ts';
import { useAddress } from '../../../state/address.ts';
import { StatusBadge } from '../../../ui/badge.tsx';
import { Figure, Figures } from '../../../ui/figures.tsx';
import { firstLine, percent, points, UNKNOWN } from '../../../ui/format.ts';
import { Card, Page, Section } from '../../../ui/page.tsx';
import { Empty, Loaded, ShowMore } from '../../../ui/states.tsx';
import { type Column, Table } from '../../../ui/table.tsx';
import { Time } from '../../../ui/time.tsx';
import { LessonCodeView } from '../corrections/lesson-code.tsx';
import { EffectMark } from './evidence.tsx';
import { GuardSection } from './guard.tsx';
import { type LessonChange, LessonItem } from './lesson-item.tsx';
import { describeGroup, describeInterval, whyUnmeasured } from './wording.ts';

const PAGE = 50;

export function LessonPage({ id }: { id: string }): ReactNode {
  const address = useAddress();
  const [, navigate] = useLocation();
  const [shown, setShown] = useState(PAGE);
  const history = useJson<LessonHistory>(path`/v1/lessons/${id}`, { query: { runs: shown + 1 } });
  const addressOf = (lessonId: string) => address(path`/learning/lessons/${lessonId}`);
  const follow = ({ lesson }: LessonChange) => lesson.id !== id && navigate(addressOf(lesson.id));

  return (
    <Page title={`Lesson ${id}`} about={<Link href={address('/learning')}>All lessons</Link>}>
      <Loaded query={history}>
        {(lesson) => (
          <>
            <Card>
              <LessonItem lesson={lesson} words={lesson.text} onDone={follow}>
                {lesson.replaces.length > 0 && (
                  <p className="muted small">
                    It replaced
                    {lesson.replaces.map((old) => (
                      <Fragment key={old}>
                        {' '}
                        <Link href={addressOf(old)}>lesson {old}</Link>
                      </Fragment>
                    ))}
                  </p>
                )}
              </LessonItem>
            </Card>
            <LessonCodeView id={id} heading="h2" />
            {lesson.guard && <GuardSection lesson={lesson} guard={lesson.guard} />}
            <HoldoutFigures lesson={lesson} />
            <Section title="Runs that it bore on">
              <Runs runs={lesson.runs.slice(0, shown)} />
              <ShowMore
                hasMore={lesson.runs.length > shown || history.isPlaceholderData}
                isBusy={history.isPlaceholderData}
                onMore={() => setShown(shown * 2)}
              />
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function HoldoutFigures({ lesson }: { lesson: Lesson }): ReactNode {
  const { effect, standing, trial } = lesson;
  if (trial.shown.runs + trial.withheld.runs === 0) return <p className="muted">{whyUnmeasured(lesson)}</p>;
  const group = (label: string, { runs, successes }: HoldoutGroup) => (
    <Figure label={label} value={percent(runs > 0 ? successes / runs : null)}>
      {runs > 0 ? `${describeGroup({ runs, successes })} in the trial` : 'No run in the trial'}
    </Figure>
  );
  return (
    <Figures>
      {group('Success when shown', trial.shown)}
      {group('Success when withheld', trial.withheld)}
      <Figure label="Effect on success" value={effect ? `${points(effect.estimate)} points` : UNKNOWN}>
        {effect ? (
          <span className="row">
            <EffectMark effect={effect} standing={standing} /> {describeInterval(effect)}, at 95%
          </span>
        ) : (
          whyUnmeasured(lesson)
        )}
      </Figure>
    </Figures>
  );
}

function Runs({ runs }: { runs: LessonUse[] }): ReactNode {
  const address = useAddress();
  if (runs.length === 0) return <Empty title="No runs">The runs that are given this lesson will be listed here.</Empty>;
  const columns: Column<LessonUse>[] = [
    {
      heading: 'Request',
      isWide: true,
      cell: (run) => <Link href={address(path`/requests/${run.runId}`)}>{firstLine(run.request) || run.runId}</Link>,
    },
    { heading: 'Status', cell: (run) => <StatusBadge status={run.status} /> },
    { heading: 'Lesson', cell: (run) => (run.withheld ? 'Withheld' : 'Shown') },
    {
      heading: 'In the trial',
      meaning: 'Whether chance decided if the run was shown it. Only such runs are evidence',
      cell: (run) => (run.inTrial ? 'Yes' : 'No'),
    },
    { heading: 'Asked', isFigure: true, cell: (run) => <Time at={run.createdAt} /> },
  ];
  return <Table stacks label="Runs, newest first" columns={columns} rows={runs} keyOf={(run) => run.runId} />;
}
