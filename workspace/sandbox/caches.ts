// Package managers keep their caches in the home folder, which the sandbox hides. Each repository has its own instead.
// Only the base commit's code may write to them, so that no run can leave anything there for another.
import { mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Purpose } from '../shell/launch.ts';
import type { Mount } from './mounts.ts';

/** rustup's home, for a toolchain that the user lacks. */
export const RUSTUP_DOWNLOADS = '.cache/rustup';

/** Needed only to install. */
const DOWNLOADS =
  '.npm .cache/pip .cache/uv .cache/pypoetry .cache/yarn .cache/pnpm .cache/pnpm-store .cache/node-gyp .bun/install/cache';
/** Read by the checks. */
const PACKAGES = [
  'go/pkg .cargo/registry .cargo/git .m2/repository .gradle/caches .gradle/wrapper .nuget/packages .yarn/berry',
  `.cache/node/corepack .cache/pnpm-home .local/share/uv/python .cache/deno .m2/wrapper .gradle/jdks ${RUSTUP_DOWNLOADS}`,
  '.cache/ms-playwright .cache/puppeteer .cache/Cypress .cache/pre-commit',
].join(' ');
/** With these, which they also write to, `npm ci` and `pnpm install` can be repeated with no network. */
const REINSTALLS = '.npm/_cacache .cache/pnpm';
/** Written by the checks, and slow to fill. */
const BUILDS = '.cache/go-build .cache/golangci-lint';
/** Where pip installs when there is no virtual environment. */
const USER_SITE = '.local/lib .local/bin';

/** These would move a cache out of the home folder, to where a command cannot write. */
export const CACHE_VARIABLES =
  'XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME COREPACK_HOME UV_CACHE_DIR GOPATH GOCACHE GOMODCACHE CARGO_HOME'.split(
    ' ',
  );

export interface CacheFolders {
  /** The user's home, which is also its path in the sandbox. */
  home: string;
  /** The repository's. */
  shared: string;
  /** This run's. */
  own: string;
  /** Set for a task's copy. It stands in for `shared`, of which untrusted code may see neither builds nor tarballs. */
  withoutAnswers?: string;
  env: NodeJS.ProcessEnv;
  hasOverlays: boolean;
}

export function cacheMounts(purpose: Purpose, folders: CacheFolders): Mount[] {
  const { home, shared, own, withoutAnswers = shared, env, hasOverlays } = folders;
  const writable = (root: string, name: string): Mount => {
    mkdirSync(path.join(root, name), { recursive: true });
    return { kind: 'writable', from: path.join(root, name), at: path.join(home, name) };
  };
  const firstFilled = (name: string, sources: string[]): Mount[] => {
    const from = sources.find(isFilled);
    return from ? [{ kind: hasOverlays ? 'layered' : 'readable', from, at: path.join(home, name) }] : [];
  };
  const each = (names: string, mount: (name: string) => Mount | Mount[]) => names.split(' ').flatMap(mount);

  if (purpose === 'setup' || purpose === 'private-setup') {
    return [
      ...each(`${DOWNLOADS} ${PACKAGES} ${BUILDS}`, (name) => writable(purpose === 'setup' ? shared : own, name)),
      ...each(USER_SITE, (name) => firstFilled(name, [path.join(home, name)]).at(0) ?? writable(own, name)),
    ];
  }
  return [
    ...each(`${PACKAGES} ${USER_SITE}`, (name) =>
      firstFilled(name, [path.join(own, name), path.join(shared, name), usersFolder(name, home, env)]),
    ),
    ...each(REINSTALLS, (name) => {
      const tarballs = purpose === 'coder' || purpose === 'outside' ? withoutAnswers : shared;
      return hasOverlays ? firstFilled(name, [path.join(own, name), path.join(tarballs, name)]) : [];
    }),
    ...each(BUILDS, (name) => {
      if (purpose === 'base') return writable(shared, name);
      // What has the secrets must leave nothing for what has the network.
      const apart = path.join(own, purpose === 'outside' ? 'online' : 'offline');
      return (hasOverlays && firstFilled(name, [path.join(withoutAnswers, name)]).at(0)) || writable(apart, name);
    }),
  ];
}

/** Where the user keeps what is by default at `name` in the home folder. */
export function usersFolder(name: string, home: string, env: NodeJS.ProcessEnv): string {
  const moved = {
    '.cache/node/corepack': env.COREPACK_HOME,
    '.cache': env.XDG_CACHE_HOME,
    '.config': env.XDG_CONFIG_HOME,
    '.local/share': env.XDG_DATA_HOME,
    '.cargo': env.CARGO_HOME,
    go: env.GOPATH?.split(path.delimiter)[0],
  };
  const [usual = '', root = home] =
    Object.entries(moved).find(([top, to]) => to && `${name}/`.startsWith(`${top}/`)) ?? [];
  return path.join(root, name.slice(usual.length));
}

function isFilled(folder: string): boolean {
  try {
    return readdirSync(folder).length > 0;
  } catch {
    return false;
  }
}
