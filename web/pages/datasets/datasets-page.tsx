import type { ReactNode } from 'react';
import { Link, useRoute } from 'wouter';
import { useRepositories } from '../../api/repositories.ts';
import { useRepo, withQuery } from '../../state/address.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loading } from '../../ui/states.tsx';
import { Formats } from './formats/formats.tsx';
import { PairList } from './pairs/pair-list.tsx';
import { PairPage } from './pairs/pair-page.tsx';
import { useIsOneRepository } from './repository.ts';

export function DatasetsPage(): ReactNode {
  const [, pair] = useRoute('/datasets/pairs/:id');
  const isOneRepository = useIsOneRepository();
  const repo = useRepo();
  if (pair) return <PairPage id={pair.id} />;
  return (
    <Page title="Datasets" about="Training data from this repository's runs, in the form that each trainer loads.">
      {isOneRepository ? (
        <>
          <Formats />
          <PairList key={repo} />
        </>
      ) : (
        <ChooseRepository />
      )}
    </Page>
  );
}

function ChooseRepository(): ReactNode {
  const repositories = useRepositories();
  if (repositories.length === 0) return <Loading />;
  return (
    <Empty title="Each repository has its own datasets">
      <span className="row">
        {repositories.map(({ name }) => (
          <Link key={name} href={withQuery('/datasets', { repo: name })}>
            {name}
          </Link>
        ))}
      </span>
    </Empty>
  );
}
