import type { ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { useAddress, useRepo } from '../../state/address.ts';
import { ChooseRepository } from '../../ui/choose-repository.tsx';
import { Page } from '../../ui/page.tsx';
import { Formats } from './formats/formats.tsx';
import { PairList } from './pairs/pair-list.tsx';
import { PairPage } from './pairs/pair-page.tsx';
import { useIsOneRepository } from './repository.ts';

export function DatasetsPage(): ReactNode {
  const address = useAddress();
  return (
    <Switch>
      <Route path="/datasets" component={Overview} />
      <Route path="/datasets/pairs/:id">{({ id }) => <PairPage id={id} />}</Route>
      <Redirect to={address('/datasets')} replace />
    </Switch>
  );
}

function Overview(): ReactNode {
  const isOneRepository = useIsOneRepository();
  const repo = useRepo();
  return (
    <Page title="Datasets" about="Training data from this repository's runs, in the form that each trainer loads.">
      {isOneRepository ? (
        <>
          <Formats />
          <PairList key={repo} />
        </>
      ) : (
        <ChooseRepository title="Each repository has its own datasets" page="/datasets" />
      )}
    </Page>
  );
}
