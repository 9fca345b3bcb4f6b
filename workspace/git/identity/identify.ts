import type { Store } from '../../../store/store.ts';
import type { CheckoutRow } from '../../../store/tables/repositories/repositories.ts';
import { gitIn } from '../git.ts';
import { presentAmong } from '../presence.ts';
import { type Known, kinOf } from './kinship.ts';
import { glanceAt, isCheckout, sight, stands } from './sighting.ts';

const LOCK = 'identity';

/** Finds out which repository is checked out at `root`. Unless something has moved or changed, it starts no process. */
export async function identify(store: Store, root: string): Promise<CheckoutRow> {
  const known = await unchanged(store, root);
  if (known) return known;
  await adoptKnownByPath(store);
  return store.exclusively(LOCK, async () => (await unchanged(store, root)) ?? place(store, root));
}

async function unchanged({ repositories }: Store, root: string): Promise<CheckoutRow | undefined> {
  const { stamp, configuredAt } = glanceAt(root);
  const own = (await repositories.checkoutsAt(root)).find((row) => !row.retired && stamp && row.stamp === stamp);
  if (!own?.tip || own.configuredAt !== configuredAt) return undefined;
  return (await repositories.checkoutsOf(own.repositoryId)).every(stands) ? own : undefined;
}

/** `adopted` is the checkout itself, when its repository was known by this path and may be known by another too. */
async function place(store: Store, root: string, adopted?: CheckoutRow): Promise<CheckoutRow> {
  const sighting = await sight(root);
  const known = (await store.repositories.allCheckouts()).map((row) => ({ ...row, stands: stands(row) }));
  const itself = adopted ?? known.find(({ stamp }) => stamp !== null && stamp === sighting.stamp);
  const others = known.filter(({ id }) => id !== itself?.id);
  const kin = itself && !adopted ? [] : await findKin(store, { path: root, ties: sighting.ties }, others);

  const repositoryId = (kin.find((row) => row.stands) ?? itself ?? kin[0])?.repositoryId;
  const pathOnly = [...kin.filter(({ ties }) => ties === null), ...(adopted ? [adopted] : [])];
  const twins = pathOnly.map((row) => row.repositoryId).filter((id) => id !== repositoryId);
  const family = others.filter((row) => !row.retired && [repositoryId, ...twins].includes(row.repositoryId));
  const checkoutId = (itself ?? family.find(({ path }) => path === root))?.id;
  const gone = family.filter((row) => row.id !== checkoutId && !row.stands);
  const placed = await store.repositories.place({ sighting, repositoryId, checkoutId, gone, twins });
  for (const twin of twins) {
    await store.indexedBlobs.clear(twin);
    await store.vectors.clear(twin, '');
  }
  return placed;
}

/** A checkout that seems akin is looked at again first: it may since have got a remote or commits of its own. */
async function findKin(store: Store, seen: Omit<Parameters<typeof kinOf>[0], 'holds'>, known: Known[]) {
  const among = async (rows: Known[]) => {
    const tips = rows.flatMap(({ tip }) => tip ?? []);
    return kinOf({ ...seen, holds: await presentAmong(gitIn(seen.path), tips) }, rows);
  };
  const current: Known[] = [];
  for (const row of await among(known)) {
    const sighting = row.stands && row.path !== seen.path ? await sight(row.path).catch(() => undefined) : undefined;
    if (sighting) await store.repositories.note(row.id, sighting);
    current.push({ ...row, ...sighting });
  }
  return among(current);
}

/** Released versions knew a repository by its path alone, so one may have several rows. */
export async function adoptKnownByPath(store: Store): Promise<void> {
  if ((await store.repositories.knownByPath()).length > 0) await store.exclusively(LOCK, () => adoptAll(store));
}

/** Those that have left their paths come first, to be found by the rest. */
async function adoptAll(store: Store): Promise<void> {
  const standing: { id: number; path: string }[] = [];
  for (const { id, path, commits } of await store.repositories.knownByPath()) {
    if (await isStillAt(path, commits)) standing.push({ id, path });
    else
      await store.repositories.adopt(id, {
        path,
        stamp: null,
        configuredAt: null,
        ties: null,
        tip: commits[0] ?? null,
      });
  }
  for (const { id, path } of standing) await place(store, path, await store.repositories.adopt(id, await sight(path)));
}

async function isStillAt(root: string, commits: string[]): Promise<boolean> {
  const git = gitIn(root);
  const isShallow = isCheckout(root) ? await git.probe(['rev-parse', '--is-shallow-repository']) : undefined;
  if (isShallow === undefined) return false;
  return isShallow === 'true' || commits.length === 0 || (await presentAmong(git, commits)).size > 0;
}
