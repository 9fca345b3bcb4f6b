import { useRepositories } from '../../api/repositories.ts';
import { useRepo } from '../../state/address.ts';

/** Names a checkout by its path, but only while several repositories are in view. */
export function useRepositoryName(): (path: string) => string | undefined {
  const repositories = useRepositories();
  const isMixed = !useRepo() && repositories.length > 1;
  return (path) => (isMixed ? repositories.find((repository) => repository.path === path)?.name : undefined);
}
