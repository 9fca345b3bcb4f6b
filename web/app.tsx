import type { ReactNode } from 'react';
import { Link, Route, Switch } from 'wouter';
import { Frame } from './frame/frame.tsx';
import { SignedIn } from './frame/sign-in.tsx';
import { RequestsPage } from './pages/requests/requests-page.tsx';
import { onDemand } from './ui/on-demand.tsx';
import { Page } from './ui/page.tsx';
import { Empty } from './ui/states.tsx';

const RunPage = onDemand(async () => (await import('./pages/run/run-page.tsx')).RunPage);
const LearningPage = onDemand(async () => (await import('./pages/learning/learning-page.tsx')).LearningPage);
const HealthPage = onDemand(async () => (await import('./pages/health/health-page.tsx')).HealthPage);
const DatasetsPage = onDemand(async () => (await import('./pages/datasets/datasets-page.tsx')).DatasetsPage);

/** The server answers these paths with the dashboard: see PAGES in api/dashboard/pages.ts. */
export function App(): ReactNode {
  return (
    <SignedIn>
      <Frame>
        <Switch>
          <Route path={/^\/(requests\/?)?$/} component={RequestsPage} />
          <Route path="/requests/:id/*?" component={RunPage} />
          <Route path="/learning/*?" component={LearningPage} />
          <Route path="/health/*?" component={HealthPage} />
          <Route path="/datasets/*?" component={DatasetsPage} />
          <Route>
            <Page title="Not found">
              <Empty title="There is no page at this address">
                <Link href="/">Go to the requests</Link>
              </Empty>
            </Page>
          </Route>
        </Switch>
      </Frame>
    </SignedIn>
  );
}
