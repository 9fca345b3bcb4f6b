import { useRepositories } from '../../api/repositories.ts';
import { useRepo } from '../../state/address.ts';

/** Datasets are counted and listed for one repository at a time. */
export function useIsOneRepository(): boolean {
  const repositories = useRepositories();
  return useRepo() !== undefined || repositories.length === 1;
}
