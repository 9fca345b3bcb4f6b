import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRepositories } from '../api/repositories.ts';
import { withQuery } from '../state/address.ts';
import { Empty, Loading } from './states.tsx';

/** A link to `page` for each repository that the server works on. */
export function ChooseRepository({ title, page }: { title: string; page: string }): ReactNode {
  const repositories = useRepositories();
  if (repositories.length === 0) return <Loading />;
  return (
    <Empty title={title}>
      <span className="row">
        {repositories.map(({ name }) => (
          <Link key={name} href={withQuery(page, { repo: name })}>
            {name}
          </Link>
        ))}
      </span>
    </Empty>
  );
}
