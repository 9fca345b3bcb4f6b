import type { ReactNode } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { isInUse, useFleet } from '../../api/fleet.ts';
import { useAddress, useRepo } from '../../state/address.ts';
import { useArrival } from '../../state/arrival.ts';
import { Page } from '../../ui/page.tsx';
import { Empty } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { CompareView } from './evals/compare.tsx';
import { EvalView } from './evals/eval.tsx';
import { Evals, Promotions } from './evals/evals.tsx';
import { Proposals, ProposalView } from './evals/proposals.tsx';
import { Experiments, ExperimentView } from './experiments/experiments.tsx';
import { Anomalies } from './failures/anomalies.tsx';
import { TicketView } from './failures/ticket.tsx';
import { Tickets } from './failures/tickets.tsx';
import { FleetView } from './fleet.tsx';
import styles from './health-page.module.css';
import { Overview } from './overview/overview.tsx';

const FLEET_TAB = { label: 'Fleet', href: '/health/fleet' };

const TABS = [
  { label: 'Overview', href: '/health' },
  FLEET_TAB,
  { label: 'Anomalies', href: '/health/anomalies' },
  { label: 'Tickets', href: '/health/tickets' },
  { label: 'Evals', href: '/health/evals' },
  { label: 'Experiments', href: '/health/experiments' },
];

export function HealthPage(): ReactNode {
  const [location] = useLocation();
  const address = useAddress();
  const view = useArrival<HTMLDivElement>(location, { onlyIfLost: true });
  const hasFleet = isInUse(useFleet(useRepo()).data) || location === FLEET_TAB.href;
  const shown = TABS.filter((tab) => hasFleet || tab !== FLEET_TAB);
  const current = shown.findLast(({ href }) => location.startsWith(href));
  const tabs = shown.map((tab) => ({ label: tab.label, href: address(tab.href), isCurrent: tab === current }));
  return (
    <Page title="Health">
      <Tabs label="Health" tabs={tabs} />
      <div key={location} ref={view} className={styles.view} tabIndex={-1}>
        <Switch>
          <Route path="/health" component={Overview} />
          <Route path="/health/anomalies" component={Anomalies} />
          <Route path="/health/tickets" component={Tickets} />
          <Route path="/health/tickets/:id">{({ id }) => <TicketView id={id} />}</Route>
          <Route path="/health/evals">
            <Evals />
            <Proposals />
            <Promotions />
          </Route>
          <Route path="/health/evals/compare" component={CompareView} />
          <Route path="/health/evals/proposals/:id">{({ id }) => <ProposalView id={id} />}</Route>
          <Route path="/health/evals/:id">{({ id }) => <EvalView id={id} />}</Route>
          <Route path="/health/experiments" component={Experiments} />
          <Route path="/health/experiments/:id">{({ id }) => <ExperimentView id={id} />}</Route>
          <Route path={FLEET_TAB.href} component={FleetView} />
          <Route>
            <Empty title="There is no page at this address">Choose one of the tabs above.</Empty>
          </Route>
        </Switch>
      </div>
    </Page>
  );
}
