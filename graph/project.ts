import { realpath } from 'node:fs/promises';
import { secretsOfServers } from '../agents/tools/mcp/variables.ts';
import { Problem } from '../config/problem.ts';
import { secretsInVariables } from '../config/secrets/known.ts';
import { createSecrets, type Scrub, type Secrets } from '../config/secrets/scrub.ts';
import { readToken } from '../config/secrets/token.ts';
import { commandsIn } from '../config/sections/checks.ts';
import { keysOfCoder } from '../config/sections/coder.ts';
import type { CheckCommands, Settings } from '../config/settings.ts';
import { loadSettings } from '../config/settings-file.ts';
import type { Store } from '../store/store.ts';
import { openRepository, type Repository, requireCommit, usersCheckout } from '../workspace/git/repository.ts';
import { type IsHidden, isInside, loadHidden } from '../workspace/paths.ts';
import { type CopiedFiles, findCopiedFiles } from '../workspace/runtime/copied-files.ts';
import { withVariablesFilled } from '../workspace/runtime/variables.ts';
import { asTrial, type TrialTerms } from './trial.ts';

/** What a process has: its data, and its environment. */
export interface Host {
  store: Store;
  env: NodeJS.ProcessEnv;
}

/** A repository with its settings. */
export interface Project extends Host {
  repository: Repository;
  settings: Settings;
  isHidden: IsHidden;
  copied: CopiedFiles;
  secrets: Secrets;
  scrub: Scrub;
  /** Set when the repository is that of a trial. */
  trial?: TrialTerms;
}

/** Opened anew for each request and each run, so that a change to the settings needs no restart. */
export async function openProject(host: Host, root: string): Promise<Project> {
  const { store } = host;
  await requireCommit(root);
  const settings = await loadSettings(root);
  const { repository, env, trial } = await asTrial(store, {
    repository: await openRepository(store, root),
    env: host.env,
  });
  const checkout = usersCheckout(repository);
  const isHidden = await loadHidden(checkout.root);
  const models = [...Object.values(settings.models), ...Object.values(settings.embedders)];
  const keys = models.map(({ apiKeyEnv = '' }) => env[apiKeyEnv]);
  keys.push(...keysOfCoder(settings.coder, env));
  const copied = await findCopiedFiles(checkout, settings.checks?.copyFiles ?? []);
  const secrets = createSecrets(env, [
    ...copied.secrets,
    ...secretsInVariables(withVariablesFilled(settings.checks?.env ?? {}, env)),
    ...secretsOfServers([...Object.values(settings.mcpServers), ...models.map(({ headers }) => ({ headers }))], env),
    ...keys,
    await readToken(store.home, env),
  ]);
  return { store, env, repository, settings, isHidden, copied, secrets, scrub: secrets.scrub, trial };
}

/** The checks in the settings, or those detected when the settings name none. An empty `checks` asks for no checks. */
export async function checkCommandsOf({ settings, repository }: Project): Promise<CheckCommands> {
  const commands = commandsIn(settings.checks ?? {});
  const hasOnlyOptions = Object.keys(commands).length === 0 && Object.keys(settings.checks ?? {}).length > 0;
  if (settings.checks && !hasOnlyOptions) return commands;
  const { detectChecks } = await import('../workspace/checks/detect/detect.ts');
  return detectChecks(repository.root);
}

export async function requireHomeOutside({ store, repository }: Project): Promise<void> {
  if (!isInside(repository.root, await realpath(store.home))) return;
  throw new Problem(
    'unavailable',
    `Burnish's data folder ${store.home} is inside the checkout, where worktrees would get in your way. Set BURNISH_HOME to a folder outside it.`,
  );
}
