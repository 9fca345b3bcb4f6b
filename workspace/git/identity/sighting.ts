// What can be told of a checkout without walking its history.

import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Ties } from '../../../store/schema.ts';
import type { CheckoutRow, Sighting } from '../../../store/tables/repositories/repositories.ts';
import { type Git, gitIn } from '../git.ts';
import { presentAmong } from '../presence.ts';
import { defaultRemote, defaultTarget, findCommit } from '../refs.ts';
import { readOrigin } from '../setup/origin.ts';

export type Seen = Sighting & { ties: Ties };

function statOf(file: string) {
  try {
    return statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

/** A number alone will not do: a disk gives that of a deleted folder to the next. */
function stampOf(file: string): string | null {
  const found = statOf(file);
  if (!found || found.birthtimeNs <= 0n) return null;
  return `${found.ino}-${found.birthtimeNs}`;
}

/** Starts no process. */
export function glanceAt(root: string): Pick<Sighting, 'stamp' | 'configuredAt'> {
  const config = statOf(path.join(root, '.git', 'config'));
  return { stamp: stampOf(path.join(root, '.git')), configuredAt: config ? Number(config.mtimeMs) : null };
}

export function isCheckout(root: string): boolean {
  return existsSync(path.join(root, '.git'));
}

/** Whether it is still at its path. */
export function stands({ path: root, stamp, ties }: CheckoutRow): boolean {
  return ties !== null && isCheckout(root) && glanceAt(root).stamp === stamp;
}

export async function sight(root: string): Promise<Seen> {
  const glance = glanceAt(root);
  const git = gitIn(root);
  const [{ gitDir, commonDir }, remote, tip] = await Promise.all([
    readOrigin(git, root),
    remoteOf(git),
    defaultTarget(git).then((target) => findCommit(git, target)),
  ]);
  const { folders, address } = await followRemotes({ root, commonDir, remote, tip });

  // A bare repository is a project's home, as a server is. What lies beyond may be the template that it was made from.
  const home = folders.find(({ isBare }) => isBare);
  const shared = home ? folders.indexOf(home) + 1 : folders.length;
  const stamps = folders.map(({ folder }) => stampOf(folder));
  const ties = {
    sources: [...stamps.slice(0, shared), address].filter((source) => source !== null),
    ancestors: stamps.slice(shared).filter((source) => source !== null),
    home: address ?? home?.folder ?? null,
    hasRemote: remote !== undefined,
    isLinkedWorktree: gitDir !== commonDir,
  };
  return { path: root, ...glance, ties, tip: tip ?? null };
}

/** The checkout's git folder, those on this machine that it was cloned from in turn, and the address where that ends. */
async function followRemotes(start: { root: string; commonDir: string; remote?: string; tip?: string }) {
  const folders = [{ folder: start.commonDir, isBare: false }];
  let { root: from, remote } = start;
  while (remote && !addressOf(remote)) {
    from = path.resolve(from, remote.replace(/^file:\/\//, ''));
    const folder = await gitFolderAt(from);
    const isNew = folder && !folders.some((seen) => seen.folder === folder);
    // Another project may since have taken the path that a remote names.
    if (!isNew || !(await overlap(gitIn(start.root), gitIn(from), start.tip))) break;
    folders.push({ folder, isBare: !isCheckout(from) });
    remote = await remoteOf(gitIn(from));
  }
  return { folders, address: (remote && addressOf(remote)) || null };
}

async function remoteOf(git: Git): Promise<string | undefined> {
  const remote = await defaultRemote(git);
  return remote && git.probe(['remote', 'get-url', '--', remote]);
}

async function overlap(git: Git, other: Git, tip: string | undefined): Promise<boolean> {
  const holds = async (holder: Git, commit?: string) =>
    commit !== undefined && (await presentAmong(holder, [commit])).size > 0;
  return (await holds(other, tip)) || holds(git, await findCommit(other, 'HEAD'));
}

/** Git would also answer for a plain folder, with the repository around it. */
async function gitFolderAt(place: string): Promise<string | undefined> {
  const git = gitIn(place, { GIT_CEILING_DIRECTORIES: path.dirname(place) });
  return (await readOrigin(git, place).catch(() => undefined))?.commonDir;
}

/** A repository's host and path, which are the same over SSH and HTTPS, and hold no credential. Undefined for a folder. */
export function addressOf(url: string): string | undefined {
  if (url.startsWith('file://')) return undefined;
  const [, host, place = ''] =
    /^[\w+.-]+:\/\/(?:[^/]*@)?([^/]+?)(?::\d*)?\/([^?#]*)/.exec(url) ?? /^(?:[^/@]*@)?([^/:]+):(.*)/.exec(url) ?? [];
  return host && `${host}/${place.replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase();
}
