// What can be told of a checkout without walking its history.

import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { CheckoutRow, Sighting } from '../../../store/tables/repositories/repositories.ts';
import { type Git, gitIn } from '../git.ts';
import { presentAmong } from '../presence.ts';
import { defaultRemote, defaultTarget, findCommit } from '../refs.ts';
import { readOrigin } from '../setup/origin.ts';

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

export async function sight(root: string): Promise<Sighting & { ties: NonNullable<Sighting['ties']> }> {
  const glance = glanceAt(root);
  const git = gitIn(root);
  const [{ commonDir: own }, remote, tip] = await Promise.all([
    readOrigin(git, root),
    remoteOf(git),
    defaultTarget(git).then((target) => findCommit(git, target)),
  ]);

  const folders = [own];
  let [from, next] = [root, remote];
  while (next && !addressOf(next)) {
    from = path.resolve(from, next.startsWith('file://') ? fileURLToPath(next) : next);
    const folder = await gitFolderAt(from);
    // Another project may since have taken the path that a remote names.
    if (!folder || folders.includes(folder) || !(await overlap(git, gitIn(from), tip))) break;
    folders.push(folder);
    next = await remoteOf(gitIn(from));
  }

  const url = (next && addressOf(next)) || null;
  const ties = {
    sources: [...folders.map(stampOf), url].filter((source) => source !== null),
    url,
    hasRemote: remote !== undefined,
    isLinkedWorktree: existsSync(path.join(own, 'worktrees')) && own !== path.join(root, '.git'),
  };
  return { path: root, ...glance, ties, tip: tip ?? null };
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
