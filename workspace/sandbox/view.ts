import { userInfo } from 'node:os';
import path from 'node:path';
import { isInside } from '../paths.ts';
import { type Mount, realPathOf } from './mounts.ts';
import { neededBy } from './programs.ts';
import { toolchainPaths } from './toolchains.ts';

/** People's files, and the sockets of Docker, ssh-agent and the desktop, which a read-only mount would not close. */
const PRIVATE = ['/home', '/root', '/mnt', '/media', '/run', '/tmp', '/var/tmp'];
/** Root's alone, and so readable in a sandbox that root starts. */
const ROOTS_OWN = ['/etc/shadow', '/etc/shadow-', '/etc/gshadow', '/etc/gshadow-', '/etc/ssh', '/etc/ssl/private'];

/** The home folder as the host has it. One that is missing, or is the whole disk, gets a stand-in. */
export function homeIn(env: NodeJS.ProcessEnv): string {
  const home = realPathOf(env.HOME);
  return home && home !== '/' && home !== '/tmp' ? home : '/tmp/home';
}

/** A path from the settings: absolute, from `root`, or from the home folder after a `~`. */
export function resolvePath(file: string, root: string, env: NodeJS.ProcessEnv): string {
  return path.resolve(
    root,
    file.replace(/^~(?=\/|$)/, () => homeIn(env)),
  );
}

/** The host as every command sees it: private folders empty, but for the toolchains, `programs` and `readable` paths in them. */
export function hostMounts(
  env: NodeJS.ProcessEnv,
  { hidden, readable, programs = [] }: { hidden: string[]; readable: string[]; programs?: string[] },
): Mount[] {
  const home = homeIn(env);
  const personal = [env.HOME, accountHome(), env.TMPDIR, env.XDG_RUNTIME_DIR, env.XDG_CONFIG_HOME, env.XDG_DATA_HOME];
  const covered = [...PRIVATE, ...(process.getuid?.() === 0 ? ROOTS_OWN : []), ...personal, ...hidden].flatMap(
    (written) => {
      const real = realPathOf(written);
      return written && real && real !== '/' ? [{ written, real }] : [];
    },
  );

  /** A path is shown where it really is, and where links that are hidden with it would have led. */
  const show = (file: string): Mount[] => {
    const from = realPathOf(file);
    if (!from) return [];
    const around = covered.find(({ written }) => isInside(written, file));
    const asWritten = around ? path.join(around.real, path.relative(around.written, file)) : from;
    return [from, asWritten]
      .filter((at) => covered.some(({ real }) => isInside(real, at)))
      .map((at) => ({ kind: 'readable', from, at }));
  };

  const needs = neededBy(programs, env, home);
  return [
    ...needs.links.map((link): Mount => ({ kind: 'link', ...link })),
    ...[...toolchainPaths(env, home), ...needs.paths, '/etc/resolv.conf'].flatMap(show),
    ...[home, ...covered.map(({ real }) => real)].map((at): Mount => ({ kind: 'hidden', at })),
    ...readable.flatMap(show),
  ];
}

function accountHome(): string | undefined {
  try {
    const { homedir, uid } = userInfo();
    // A system account's home may be a folder such as /usr/sbin.
    return uid === 0 || uid >= 500 ? homedir : undefined;
  } catch {
    return undefined;
  }
}
