import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import type { Scrub, Secrets } from '../../config/secrets/scrub.ts';
import type { CheckCommands } from '../../config/sections/checks.ts';
import type { Settings } from '../../config/settings.ts';
import { fillVariables } from '../../config/variables.ts';
import { partsOf } from '../checks/parts.ts';
import { removeAll } from '../git/files/folders.ts';
import type { Repository } from '../git/repository.ts';
import { commonDirOf, usersCheckout } from '../git/repository.ts';
import type { IsHidden } from '../paths.ts';
import { cachesOf } from '../paths.ts';
import { chooseIsolation } from '../sandbox/availability.ts';
import { createSandbox } from '../sandbox/sandbox.ts';
import { resolvePath } from '../sandbox/view.ts';
import type { Launcher, Purpose } from '../shell/launch.ts';
import { createShell, type Shell } from '../shell/shell.ts';
import { faultOf } from '../toolchains/fault.ts';
import { toolchainOf } from '../toolchains/project.ts';
import { identityOf } from '../toolchains/toolchain.ts';
import type { Worktree } from '../worktree.ts';
import { answersAround } from './answers.ts';
import { hiddenPaths, presentIn } from './concealed.ts';
import type { CopiedFiles } from './copied-files.ts';
import { linkedPackages } from './installed-packages.ts';
import { createServices } from './services.ts';
import { cargoBuilds, filesWithSecrets } from './set-aside.ts';
import { freePort, harmlessOf } from './variables.ts';

const VENV_PROGRAMS = '.venv/bin';

export interface RuntimeOptions {
  /** Burnish's data folder. */
  home: string;
  env: NodeJS.ProcessEnv;
  settings: Settings;
  repository: Repository;
  copied: CopiedFiles;
  isHidden: IsHidden;
  secrets: Secrets;
  scrub: Scrub;
  worktree: Worktree;
  base: string;
  commands: CheckCommands;
  timeoutSeconds: number;
  signal: AbortSignal;
}

export type Runtime = Awaited<ReturnType<typeof openRuntime>>;

/** Where one run's commands run: the sandbox, their variables, a scratch folder and the services. */
export async function openRuntime(options: RuntimeOptions) {
  const { settings, worktree, signal } = options;
  const isolation = chooseIsolation(settings, options.env);
  const toolchain = await toolchainOf({ ...options, isSandboxed: isolation.kind === 'sandbox' });
  const { env } = toolchain;
  const serviceList = settings.checks?.services ?? [];
  const usual = path.join(worktree.stateFolder, 'scratch');
  const sandbox =
    isolation.kind === 'sandbox'
      ? createSandbox({ ...(await confinementOf({ ...options, env })), tool: isolation.tool, scratch: usual })
      : undefined;
  const scratch = sandbox?.scratch.from ?? usual;

  const own = {
    BURNISH_SCRATCH: sandbox?.scratch.at ?? scratch,
    ...(serviceList.length > 0 && { BURNISH_PORT: String(await freePort()) }),
  };
  const variables = { ...own, ...fillVariables(settings.checks?.env ?? {}, { ...env, ...own }, 'checks.env') };
  const launcher: Launcher = { cwd: worktree.root, env, scrub: options.scrub, confine: sandbox?.confine, variables };
  const limits = { timeoutSeconds: options.timeoutSeconds, signal };
  const bare = createShell({ ...launcher, ...limits });
  // For what has the network, and runs code that the Coder chose. An .npmrc fails on a variable that is not set at all.
  const blanks = Object.fromEntries(Object.keys(variables).map((name) => [name, '']));
  const online = createShell({
    ...launcher,
    ...limits,
    variables: { ...blanks, ...harmlessOf(variables, options.scrub) },
  });
  const services = createServices(serviceList, { launcher, shell: bare, signal });
  const makeScratch = () => mkdir(scratch, { recursive: true });

  async function startServices(): Promise<void> {
    await makeScratch();
    if (serviceList.length === 0) return;
    // What a service writes to the worktree as it starts belongs in no commit.
    await worktree.snapshot();
    if (await services.ensure()) await worktree.excludeUntracked();
  }

  /** Stops the services and empties the scratch folder, so that nothing is left there for the next command to find. */
  async function reset(): Promise<void> {
    await services.stop();
    await removeAll(scratch);
  }

  const shell: Shell = async (command, given = {}) => {
    const { purpose = 'coder' } = given;
    if (purpose === 'outside') await reset();
    if (purpose === 'setup' || purpose === 'private-setup' || purpose === 'outside') await makeScratch();
    else if (purpose === 'coder') await startServices();
    const tools = programFolders(purpose, command).map((folder) => path.join(worktree.root, folder));
    const PATH = [...tools, launcher.variables?.PATH ?? env.PATH].join(path.delimiter);
    const run = purpose === 'outside' || purpose === 'private-setup' ? online : bare;
    return run(command, tools.length > 0 ? { ...given, env: { PATH, ...given.env } } : given);
  };

  return {
    isolation,
    /** The project's, with a set-up that also fetches the tools that download themselves. */
    commands: toolchain.commands,
    /** Changes when the programs that commands get do, or their versions. */
    toolchain: identityOf(toolchain, { ...env, ...variables }),
    /** One line with the version that may have made a command fail, and the remedy. Undefined if none is in doubt. */
    toolchainFault: (failed: { command: string; output: string }) => faultOf(toolchain, failed),
    port: own.BURNISH_PORT,
    shell,
    startServices,
    requireServices: services.requireAlive,
    reset,

    async close(): Promise<void> {
      await services.stop();
      await sandbox?.close();
    },
  };
}

function programFolders(purpose: Purpose, command: string): string[] {
  if (purpose === 'coder' || purpose === 'outside') return [VENV_PROGRAMS, 'node_modules/.bin'];
  if (purpose === 'setup' || purpose === 'private-setup') return [];
  // Tests that start the project's own programs by name expect its environment to be active.
  const parts = partsOf(command).filter((part) => part.command.includes(`${VENV_PROGRAMS}/`));
  return parts.map(({ folder }) => path.join(folder, VENV_PROGRAMS));
}

async function confinementOf(options: RuntimeOptions) {
  const { home, env, settings, repository, worktree, copied, isHidden, base } = options;
  const { git, root, id, source } = repository;
  const absolute = (file: string) => resolvePath(file, usersCheckout(repository).root, env);
  let hidden: ReturnType<typeof hiddenPaths> | undefined;
  return {
    env,
    worktree,
    limits: settings.sandboxLimits,
    caches: cachesOf(home, id),
    hidden: [
      home,
      root,
      await commonDirOf(git),
      ...(source?.hidden ?? []),
      ...(usersCheckout(repository).mirror?.hidden ?? []),
    ],
    readable: async () => [...settings.readablePaths.map(absolute), ...(await linkedPackages(worktree))],
    sharesNetwork: (settings.checks?.services ?? []).length > 0,
    mayShareLoopback: settings.sandboxLoopback,
    answers: () => answersAround(options),
    async concealed(purpose: Purpose) {
      hidden ??= hiddenPaths(git, { commit: base, others: copied.paths, isHidden });
      const { paths, inHistory } = await hidden;
      const present = presentIn(worktree.root, paths);
      if (purpose === 'coder') return { paths: present, inHistory };
      const secret = await filesWithSecrets(worktree, options);
      return { paths: [...present, ...secret], inHistory, builds: await cargoBuilds(worktree) };
    },
  };
}
