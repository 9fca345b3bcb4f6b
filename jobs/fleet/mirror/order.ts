// What the coordinator tells a worker of a project, with each job.
import { hash } from 'node:crypto';
import path from 'node:path';
import type { Settings } from '../../../config/settings.ts';
import { readTextFile, writeWhole } from '../../../config/text-file.ts';
import { newId } from '../../../store/ids.ts';
import type { Store } from '../../../store/store.ts';
import { stands } from '../../../workspace/git/identity/sighting.ts';
import { usersCheckout } from '../../../workspace/git/repository.ts';
import type { Project } from '../../project.ts';
import { type SentVariables, variablesToSend } from './environment.ts';
import { extrasOf, gitStateOf, originOf, shallowOf } from './git-state.ts';
import { listLentFiles } from './lent-files.ts';
import { remembered } from './remembered.ts';

/** It holds secrets, so it goes over HTTP and never through Redis. */
export interface ProjectOrder {
  settings: Settings;
  variables: SentVariables;
  checkout: CheckoutOrder;
  /** Set for a trial's copy. */
  copy: { id: number; base: string; isSealed: boolean; hidden: string[] } | null;
}

/** The user's checkout, or the one that a copy was made from. */
export interface CheckoutOrder {
  /** Tells it from every other, of any coordinator. */
  key: string;
  name: string;
  home: string;
  /** The coordinator's folders, for a worker on its machine. */
  hidden: string[];
  /** These two change when a mirror has something to ask for. */
  gitDigest: string;
  filesDigest: string;
  hasSubmodules: boolean;
  hasLargeFiles: boolean;
}

const installations = remembered<string>();

export async function describeProject(project: Project): Promise<ProjectOrder> {
  const { store, settings, env, repository } = project;
  const checkout = usersCheckout(repository);
  const origin = await originOf(checkout);
  const { digest, folders } = await gitStateOf(checkout);
  const others = (await store.repositories.checkoutsOf(checkout.id)).filter(stands).map((row) => row.path);
  const { source } = repository;
  const [base = ''] = source ? await shallowOf(path.join(repository.root, '.git')) : [];
  return {
    settings,
    variables: variablesToSend(settings, env),
    checkout: {
      key: digestOf([await installationOf(store), checkout.id, checkout.root, origin.objectFormat]).slice(0, 16),
      name: checkout.name,
      home: store.home,
      hidden: [...new Set([store.home, ...folders, ...others])],
      gitDigest: digest,
      filesDigest: digestOf(await listLentFiles(project)),
      ...(await extrasOf(origin)),
    },
    copy: source ? { id: source.id, base, isSealed: source.isSealed, hidden: source.hidden } : null,
  };
}

export function digestOf(value: unknown): string {
  return hash('sha1', JSON.stringify(value));
}

/** Two coordinators may have the same paths, and one may change its address. If this is lost, workers only clone again. */
export function installationOf(store: Store): Promise<string> {
  const file = path.join(store.home, 'installation');
  return installations(file, '', () =>
    store.cache.exclusively('installation', async () => {
      const known = await readTextFile(file);
      const id = known || newId();
      if (!known) await writeWhole(file, id);
      return id;
    }),
  );
}
