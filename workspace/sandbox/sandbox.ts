import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { removeAll } from '../git/files/folders.ts';
import type { Confine, Purpose, Shown } from '../shell/launch.ts';
import type { Worktree } from '../worktree.ts';
import type { Tool } from './availability.ts';
import type { Backend, BackendOptions } from './backend.ts';
import { bubblewrapBackend } from './bubblewrap.ts';
import { CACHE_VARIABLES, cacheMounts } from './caches.ts';
import { type Mount, realPathOf } from './mounts.ts';
import { registryMounts } from './registries.ts';
import { srtBackend } from './srt/backend.ts';
import { toolchainPaths } from './toolchains.ts';
import { homeIn, hostMounts } from './view.ts';

export interface SandboxOptions extends Omit<BackendOptions, 'folders'> {
  tool: Tool;
  env: NodeJS.ProcessEnv;
  worktree: Worktree;
  /** The repository's package caches. */
  caches: string;
  hidden: string[];
  /** Asked at the first command, when the dependencies are in place. */
  readable(): Promise<string[]>;
  /** The worktree's files that the Coder may not read, and the build folders in whose place it gets its own. */
  concealed(purpose: 'coder' | 'outside'): Promise<{ paths: string[]; inHistory: boolean; builds?: string[] }>;
  /** Asked at the first command that runs the Coder's code. */
  answers(): Promise<Answers | undefined>;
}

/** How a task's answer is kept from those who work on it. */
export interface Answers {
  /** Holds the build caches, less all that was built from the project's code. */
  builds: string;
  /** The project's own packages, where they are installed in the worktree or in `places`. */
  releases(places: { from: string; at: string }[]): string[];
}

export interface Sandbox extends Omit<Backend, 'confine'> {
  confine: Confine;
}

/** With no network, an install would otherwise take over a minute to fail. */
const NO_RETRIES = { npm_config_fetch_retries: '0', pnpm_config_fetch_retries: '0', PIP_RETRIES: '0' };
/** Before each command, `uv run` and pnpm from 11 on would install again, and pnpm would look up its own version. */
const AS_SET_UP = { pnpm_config_verify_deps_before_run: 'false', pnpm_config_pm_on_fail: 'ignore', UV_NO_SYNC: '1' };

/** Decides what each of a run's commands may see and reach, by its purpose, and has `tool` hold it to that. */
export function createSandbox(options: SandboxOptions): Sandbox {
  const { tool, env, worktree } = options;
  const folders = {
    env,
    home: homeIn(env),
    shared: options.caches,
    own: path.join(worktree.stateFolder, 'caches'),
    hasOverlays: tool.name === 'bubblewrap' && tool.hasOverlays,
  };
  const given = { ...options, folders };
  const backend = tool.name === 'bubblewrap' ? bubblewrapBackend(tool, given) : srtBackend(tool, given);
  let host: Mount[] | undefined;
  let objectFolders: string[] | undefined;
  let asked: Promise<Answers | undefined> | undefined;

  async function hostFor(shown?: Shown): Promise<Mount[]> {
    const { hidden } = options;
    if (shown)
      return hostMounts(env, { ...shown, hidden, readable: [...(await options.readable()), ...shown.readable] });
    host ??= hostMounts(env, { hidden, readable: await options.readable() });
    return host;
  }

  function installations() {
    const real = ['/usr', '/usr/local', ...toolchainPaths(env, folders.home)].flatMap((at) => realPathOf(at) ?? []);
    return [...new Set(real)].map((at) => ({ from: at, at }));
  }

  function ownBuild(at: string): Mount {
    const from = path.join(folders.own, 'builds', path.relative(worktree.root, at));
    mkdirSync(from, { recursive: true });
    return { kind: 'writable', from, at };
  }

  async function mountsFor(purpose: Purpose, shown?: Shown): Promise<Mount[]> {
    const concealed = purpose === 'coder' || purpose === 'outside' ? await options.concealed(purpose) : undefined;
    objectFolders ??= await worktree.objectFolders();
    const objects = concealed?.inHistory ? [] : objectFolders;
    const isTrusted = purpose === 'setup' || purpose === 'base';
    if (!isTrusted) asked ??= options.answers();
    const answers = isTrusted ? undefined : await asked;
    const caches = cacheMounts(purpose, { ...folders, withoutAnswers: answers?.builds });
    const releases = concealed && answers?.releases([...installations(), ...caches.filter((mount) => 'from' in mount)]);
    return [
      ...(await hostFor(shown)),
      ...caches,
      ...registryMounts(purpose, folders),
      ...objects.map((at): Mount => ({ kind: 'readable', from: at, at })),
      { kind: 'writable', from: worktree.root, at: worktree.root },
      ...(concealed?.builds ?? []).map(ownBuild),
      ...[...(concealed?.paths ?? []), ...(releases ?? [])].map((at): Mount => ({ kind: 'hidden', at })),
    ];
  }

  return {
    scratch: backend.scratch,

    async confine({ purpose, shown, isService }, variables) {
      const isSetup = purpose === 'setup' || purpose === 'private-setup';
      // The base's set-up has the credentials, and must run nothing that the Coder's packages have left.
      if (purpose === 'setup') await removeAll(folders.own);
      const isOnline = isSetup || purpose === 'outside';
      const inherited = Object.entries(variables.inherited).filter(([name]) => !CACHE_VARIABLES.includes(name));
      return backend.confine({
        mounts: await mountsFor(purpose, shown),
        isOnline,
        isService,
        mayUsePnpm: isSetup || existsSync(path.join(worktree.root, 'node_modules/.pnpm')),
        variables: {
          inherited: Object.fromEntries(inherited),
          added: { ...(!isOnline && { ...NO_RETRIES, ...AS_SET_UP }), ...variables.added },
        },
      });
    },

    close: backend.close,
  };
}
