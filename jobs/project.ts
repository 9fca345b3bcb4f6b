import { secretsOfServers } from '../agents/tools/mcp/variables.ts';
import { secretsInVariables } from '../config/secrets/known.ts';
import { createSecrets } from '../config/secrets/scrub.ts';
import { readToken } from '../config/secrets/token.ts';
import { keysOfCoder } from '../config/sections/coder.ts';
import type { Settings } from '../config/settings.ts';
import { loadSettings } from '../config/settings-file.ts';
import { fillKnownVariables } from '../config/variables.ts';
import type { Workspace } from '../graph/workspace.ts';
import type { Store } from '../store/store.ts';
import type { NewSpan } from '../store/tables/spans.ts';
import { gitIn } from '../workspace/git/git.ts';
import { outwaitingOtherGits } from '../workspace/git/locks.ts';
import type { CopySource, Repository } from '../workspace/git/repository.ts';
import { openRepository, requireCommit, usersCheckout } from '../workspace/git/repository.ts';
import { loadHidden } from '../workspace/paths.ts';
import { findCopiedFiles } from '../workspace/runtime/copied-files.ts';

/** What a process has: its data, and its environment. */
export interface Host {
  store: Store;
  env: NodeJS.ProcessEnv;
  /** Counts what its runs spend, for a budget that is wider than one run. */
  meter?: {
    add(span: Pick<NewSpan, 'costUsd' | 'inputTokens' | 'outputTokens'>): void;
    /** Called before each model call. */
    check(): void;
  };
}

/** A workspace with the record beside it. */
export interface Project extends Host, Workspace {}

/** Opened anew for each request and each run, so that a change to the settings needs no restart. A run gives its own. */
export async function openProject(host: Host, root: string, fixed?: Settings | null): Promise<Project> {
  const { store } = host;
  await requireCommit(root);
  const settings = fixed ?? (await loadSettings(root));
  const repository = await openRepository(store, root);
  const trial = await store.trialRepositories.find(repository.id);
  if (!trial) return projectOf(host, repository, settings);
  const checkout = await openRepository(store, trial.source);
  return openCopy(host, { ...trial, ...repository, checkout, isSealed: trial.task.source === 'synth' }, settings);
}

/** A repository that Burnish has made from `checkout`. See `Repository.source`. */
interface Copy extends CopySource, Partial<Pick<Repository, 'exclusively'>> {
  root: string;
  /** Caches go by content, and a search sees only its own tree, so copies can share them and learn nothing of each other. */
  cacheId: number;
}

export function openCopy(host: Host, copy: Copy, settings: Settings): Promise<Project> {
  const { id, root, checkout, hidden, isSealed, cacheId, exclusively = outwaitingOtherGits } = copy;
  const source = { id, checkout, hidden, isSealed };
  const repository = { id: cacheId, name: root, root, git: gitIn(root), exclusively, source };
  // Its settings name every model, and its vectors must stay off the user's server.
  const { BURNISH_MODEL: _model, QDRANT_URL: _qdrant, ...env } = host.env;
  return projectOf({ ...host, env }, repository, settings);
}

async function projectOf({ store, env, meter }: Host, repository: Repository, settings: Settings): Promise<Project> {
  const checkout = usersCheckout(repository);
  const isHidden = await loadHidden(checkout.root);
  const models = [...Object.values(settings.models), ...Object.values(settings.embedders)];
  const keys = models.map(({ apiKeyEnv = '' }) => env[apiKeyEnv]);
  keys.push(...keysOfCoder(settings.coder, env));
  const copied = await findCopiedFiles(checkout, settings.checks?.copyFiles ?? []);
  const secrets = createSecrets(env, [
    ...copied.secrets,
    ...secretsInVariables(fillKnownVariables(settings.checks?.env ?? {}, env)),
    ...secretsOfServers([...Object.values(settings.mcpServers), ...models.map(({ headers }) => ({ headers }))], env),
    ...keys,
    await readToken(store.home, env),
  ]);
  return {
    store,
    cache: store.cache,
    env,
    repository,
    settings,
    isHidden,
    copied,
    secrets,
    scrub: secrets.scrub,
    meter,
  };
}
