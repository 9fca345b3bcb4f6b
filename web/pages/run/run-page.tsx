import { type ReactNode, useState } from 'react';
import { Link, Route, Switch, useParams } from 'wouter';
import type { Run } from '../../../shapes/run.ts';
import { ApiError, path } from '../../api/client.ts';
import { isUnderWay } from '../../api/events.ts';
import { useAddress } from '../../state/address.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, Failure, Loading, Notice } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { Activity } from './activity/activity.tsx';
import { Graph } from './head/graph.tsx';
import styles from './head/head.module.css';
import { About, Facts, Recalled, Request, titleOf } from './head/head.tsx';
import { NoWorkerNotice } from './head/worker.tsx';
import { useOverview, useProgress, useRun } from './live/records.ts';
import { Decisions, Deliveries, PilotApproval } from './reply/actions.tsx';
import { RejectionReason } from './reply/rejection.tsx';
import { Reply } from './reply/reply.tsx';

const Attempts = onDemand(async () => (await import('./attempts/attempts.tsx')).Attempts);
const Trace = onDemand(async () => (await import('./trace/trace.tsx')).Trace);

export function RunPage(): ReactNode {
  const { id = '' } = useParams();
  const { data: run, error, refetch } = useRun(id);
  const address = useAddress();
  if (run) return <LiveRun key={run.id} run={run} />;
  return (
    <Page title="Run">
      {error instanceof ApiError && error.status === 404 ? (
        <Empty title="This server has no such run">
          <Link href={address('/')}>Go to the requests</Link>
        </Empty>
      ) : (
        <>
          <Failure error={error} retry={refetch} />
          {!error && <Loading />}
        </>
      )}
    </Page>
  );
}

function LiveRun({ run }: { run: Run }): ReactNode {
  const { progress, connection } = useProgress(run);
  const evalId = useOverview(run.id)?.evalId;
  const [asksWhy, setAsksWhy] = useState(false);
  return (
    <Page
      title={titleOf(run)}
      about={<About run={run} connection={connection} />}
      actions={!evalId && <Decisions run={run} onVerdict={(accepted) => setAsksWhy(!accepted)} />}
    >
      <div className="stack">
        <Request run={run} />
        {isUnderWay(run.status) && <NoWorkerNotice run={run} />}
        {asksWhy && <RejectionReason run={run} onClose={() => setAsksWhy(false)} />}
        <PilotApproval run={run} />
        <Deliveries run={run} />
        {evalId ? <TrialNotice evalId={evalId} /> : <Reply run={run} progress={progress} />}
      </div>
      <div className={styles.standing}>
        <Graph place={progress.place} status={run.status} />
        <Facts run={evalId ? { ...run, branch: null } : run} />
        <Recalled ids={run.recalledLessons} events={progress.events} />
      </div>
      <div className="stack">
        <RunTabs run={run} />
        <Switch>
          <Route path="/requests/:id/attempts/:number?">
            <Attempts run={run} />
          </Route>
          <Route path="/requests/:id/trace">
            <Trace run={run} />
          </Route>
          <Route>
            <Activity runId={run.id} progress={progress} connection={connection} />
          </Route>
        </Switch>
      </div>
    </Page>
  );
}

function RunTabs({ run }: { run: Run }): ReactNode {
  const address = useAddress();
  const view = useParams()['*']?.split('/')[0];
  const home = path`/requests/${run.id}`;
  const attempts = run.attempts.length > 0 ? `Attempts (${run.attempts.length})` : 'Attempts';
  const tabs = [
    { label: 'Activity', href: address(home), isCurrent: view !== 'attempts' && view !== 'trace' },
    { label: attempts, href: address(`${home}/attempts`), isCurrent: view === 'attempts' },
    { label: 'Trace', href: address(`${home}/trace`), isCurrent: view === 'trace' },
  ];
  return <Tabs label="Views of the run" tabs={tabs} />;
}

function TrialNotice({ evalId }: { evalId: string }): ReactNode {
  const address = useAddress();
  return (
    <Notice>
      This run is a trial of <Link href={address(path`/health/evals/${evalId}`)}>eval {evalId}</Link>, which says
      whether it passed the hidden tests. It takes no messages, and leaves no branch in your repository.
    </Notice>
  );
}
