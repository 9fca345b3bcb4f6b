import type { ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { useAddress } from '../../state/address.ts';
import { PERIODS, usePeriod } from '../../state/period.ts';
import { Select } from '../../ui/form.tsx';
import { Page } from '../../ui/page.tsx';
import { Corrections } from './corrections/corrections.tsx';
import styles from './learning-page.module.css';
import { LessonList, ProposedLessons } from './lessons/lesson-list.tsx';
import { LessonPage } from './lessons/lesson-page.tsx';
import { LastNight, NightsPage } from './nights/nights.tsx';
import { Progress } from './trends/progress.tsx';

export function LearningPage(): ReactNode {
  const address = useAddress();
  return (
    <Switch>
      <Route path="/learning" component={Overview} />
      <Route path="/learning/lessons/:id">{({ id }) => <LessonPage key={id} id={id} />}</Route>
      <Route path="/learning/nights" component={NightsPage} />
      <Redirect to={address('/learning')} replace />
    </Switch>
  );
}

function Overview(): ReactNode {
  const period = usePeriod();
  const choice = <Select label="Period" value={period.value} options={PERIODS} onChange={period.choose} />;
  return (
    <Page title="Learning">
      <Corrections />
      <ProposedLessons />
      <Progress since={period.since} choice={choice} />
      <div className={styles.columns}>
        <LastNight />
        <LessonList />
      </div>
    </Page>
  );
}
