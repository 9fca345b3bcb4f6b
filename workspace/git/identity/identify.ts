import type { Ties } from '../../../store/schema.ts';
import type { CheckoutRow, RepositoryRow } from '../../../store/tables/repositories/repositories.ts';
import { stepsOf } from '../archive/packs.ts';
import { gitIn } from '../git.ts';
import { presentAmong } from '../presence.ts';
import type { Registry } from '../repository.ts';
import { glanceAt, isCheckout, type Seen, sight, stands } from './sighting.ts';

const LOCK = 'identity';

interface Known extends CheckoutRow {
  stands: boolean;
}

interface Newcomer {
  path: string;
  ties: Ties;
  /** The known checkouts whose latest work it has. */
  continues: Set<Known>;
}

/** Finds out which repository is checked out at `root`. Unless something has moved or changed, it starts no process. */
export async function identify(registry: Registry, root: string): Promise<CheckoutRow> {
  await adoptKnownByPath(registry);
  const known = await unchanged(registry, root);
  if (known) return known;
  return registry.cache.exclusively(LOCK, async () => (await unchanged(registry, root)) ?? place(registry, root));
}

async function unchanged({ repositories }: Registry, root: string): Promise<CheckoutRow | undefined> {
  const { stamp, configuredAt } = glanceAt(root);
  const own = (await repositories.checkoutsAt(root)).find((row) => !row.retired && stamp && row.stamp === stamp);
  if (!own?.tip || own.configuredAt !== configuredAt) return undefined;
  return (await repositories.checkoutsOf(own.repositoryId)).every(stands) ? own : undefined;
}

/** `adopted` is the repository that was known by this path, and may be known by another too. */
async function place(registry: Registry, root: string, adopted?: number): Promise<CheckoutRow> {
  const sighting = await sight(root);
  const known = (await registry.repositories.allCheckouts()).map((row) => ({ ...row, stands: stands(row) }));
  const itself = adopted ? undefined : known.find(({ stamp }) => stamp !== null && stamp === sighting.stamp);
  const others = known.filter(({ id }) => id !== itself?.id);
  const kin = itself ? [] : await findKin(registry, sighting, others);

  const repositoryId = (itself ?? kin.find((row) => row.stands))?.repositoryId ?? adopted ?? kin[0]?.repositoryId;
  const pathOnly = kin.filter(({ ties }) => ties === null).map((row) => row.repositoryId);
  const twins = [...pathOnly, ...(adopted ? [adopted] : [])].filter((id) => id !== repositoryId);
  const family = others.filter((row) => !row.retired && [repositoryId, ...twins].includes(row.repositoryId));
  const checkoutId = (itself ?? family.find(({ path }) => path === root))?.id;
  const gone = family.filter((row) => row.id !== checkoutId && !row.stands);
  const placed = await registry.repositories.place({ sighting, repositoryId, checkoutId, adopted, gone, twins });
  for (const twin of twins) {
    await registry.cache.indexedBlobs.clear(twin);
    await registry.cache.indexedCommits.clear(twin);
    await registry.cache.vectors.clear(twin, '');
  }
  return placed;
}

/** A checkout that seems akin is looked at again first: it may since have got a remote or commits of its own. */
async function findKin(registry: Registry, seen: Seen, known: Known[]) {
  const among = async (rows: Known[]) => kinOf({ ...seen, continues: await continuedBy(registry, seen, rows) }, rows);
  const current: Known[] = [];
  for (const row of await among(known)) {
    const sighting = row.stands && row.path !== seen.path ? await sight(row.path).catch(() => undefined) : undefined;
    if (sighting) await registry.repositories.note(row.id, sighting);
    current.push({ ...row, ...sighting });
  }
  return among(current);
}

/** The checkouts whose latest work it has. */
async function continuedBy(registry: Registry, seen: Seen, known: Known[]): Promise<Set<Known>> {
  const git = gitIn(seen.path);
  const tips = known.flatMap(({ tip }) => tip ?? []);
  const held = new Map((await stepsOf(git, tips)).map((step) => [step.commit, step]));

  // All projects from one template have its root commit. So it takes an attempt too, or a history that is no other.
  async function sharesMoreThanRoot({ repositoryId, tip }: Known): Promise<boolean> {
    const own = (await registry.keptCommits.after(repositoryId, 0)).flatMap(({ ref, commit }) => (ref ? commit : []));
    if (seen.tip === tip && (seen.ties.hasRemote || own.length === 0)) return true;
    return (await presentAmong(git, own)).size > 0;
  }

  const continued = new Set<Known>();
  for (const row of known) {
    const tip = row.tip && held.get(row.tip);
    // With no stamp, the commit is all that there is to go by.
    if (tip && (tip.parent || !row.stamp || (await sharesMoreThanRoot(row)))) continued.add(row);
  }
  return continued;
}

/** Up to migration 0006, a repository was known by its path alone, so one may have several rows. */
export async function adoptKnownByPath(registry: Registry): Promise<void> {
  if ((await registry.repositories.knownByPath()).length > 0)
    await registry.cache.exclusively(LOCK, () => adoptAll(registry));
}

/** Those that have left their paths come first, to be found by the rest. */
async function adoptAll(registry: Registry): Promise<void> {
  const standing: RepositoryRow[] = [];
  for (const { commits, ...row } of await registry.repositories.knownByPath()) {
    if (await isStillAt(row.path, commits)) standing.push(row);
    else await registry.repositories.adoptGone(row, commits[0] ?? null);
  }
  for (const { id, path } of standing) await place(registry, path, id);
}

async function isStillAt(root: string, commits: string[]): Promise<boolean> {
  const git = gitIn(root);
  const isShallow = isCheckout(root) ? await git.probe(['rev-parse', '--is-shallow-repository']) : undefined;
  if (isShallow === undefined) return false;
  return isShallow === 'true' || commits.length === 0 || (await presentAmong(git, commits)).size > 0;
}

/**
 * The known checkouts that are of the newcomer's repository, the surest first. A shared root commit proves nothing,
 * since forks and projects made from one template have that.
 */
function kinOf(newcomer: Newcomer, known: Known[]): Known[] {
  const tied = newcomer.ties.sources.flatMap((source) => known.filter(({ ties }) => ties?.sources.includes(source)));
  const lineal = known.filter(({ ties }) => ties && (descends(newcomer.ties, ties) || descends(ties, newcomer.ties)));
  const followed = known.filter((checkout) => follows(newcomer, checkout));
  const isHere = ({ path }: Known) => path === newcomer.path;
  return [...new Set([...tied, ...lineal, ...followed.filter(isHere), ...followed])];
}

function descends({ ancestors }: Ties, { sources: [own] }: Ties): boolean {
  return own !== undefined && ancestors.includes(own);
}

/** With no source in common, it must have the other's latest work, and a reason to have it. */
function follows({ path, ties, continues }: Newcomer, other: Known): boolean {
  if (other.retired) return false;
  if (ties.home && other.ties?.home && ties.home !== other.ties.home) return false;
  if (other.tip === null) return path === other.path;
  if (!continues.has(other)) return false;
  const isDerived = ties.hasRemote || ties.isLinkedWorktree;
  return !other.stands || path === other.path || (isDerived && !other.ties?.hasRemote);
}
