// What a mirror copies of a checkout's git folder. While nothing there changes, the coordinator starts no process for it.
import { hash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { onceEach } from '../../../config/once-each.ts';
import { readTextFile } from '../../../config/text-file.ts';
import { parseConfig } from '../../../workspace/git/git.ts';
import { glanceAt } from '../../../workspace/git/identity/sighting.ts';
import { findCommit } from '../../../workspace/git/refs.ts';
import type { Repository } from '../../../workspace/git/repository.ts';
import { globalFile } from '../../../workspace/git/setup/attributes.ts';
import { COPIED_CONFIG } from '../../../workspace/git/setup/copy-base.ts';
import { type Origin, promisorOf, readOrigin } from '../../../workspace/git/setup/origin.ts';
import { foldersOf } from './copy-terms.ts';
import { remembered } from './remembered.ts';

export interface GitState {
  objectFormat: string;
  /** Each ref's object, or `ref: NAME` for a symbolic one. */
  refs: Record<string, string>;
  /** As the file HEAD has it. */
  head: string;
  /** Null on a branch that has no commit yet. */
  headCommit: string | null;
  /** No URL is among them. */
  config: Record<string, string>;
  /** Set for a partial clone: the remote that has the rest, and what a fetch leaves out. */
  partial: { remote: string; filter: string } | null;
  shallow: string[];
  /** The texts of files in the git folder. */
  texts: Record<string, string>;
}

interface Described {
  digest: string;
  state: GitState;
  /** Every place on this machine that git knows to hold its files or objects. */
  folders: string[];
}

export const MIRRORED_REFS = ['refs/heads', 'refs/remotes', 'refs/tags'];
/** Each run adds one, so a mirror gets only those that a job asks for. */
export const RUNS_BRANCH = /^refs\/(heads|remotes\/[^/]+)\/burnish(\/|$)/;
export const PERSONAL_ATTRIBUTES = 'info/personal-attributes';
export const REF_FORMAT = '--format=%(refname) %(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)';

/** Two changes within one tick of the disk's clock leave the same time. Some disks count whole seconds. */
const TICK_MS = { fine: 20, coarse: 2000 };

const origins = remembered<Origin>();
const states = remembered<Described>();
/** The folders of each checkout's refs. While none of them changes, there is no new one to look for. */
const refFolders = onceEach((_: Origin) => ({ places: [] as string[], stamp: undefined as string | undefined }));

export function originOf({ git, root }: Repository): Promise<Origin> {
  return origins(root, JSON.stringify(glanceAt(root)), () => readOrigin(git, root));
}

export async function gitStateOf(repository: Repository): Promise<Described> {
  const origin = await originOf(repository);
  return states(repository.root, stampOf(origin), async () => {
    const state = await readState(repository, origin);
    return { digest: hash('sha1', JSON.stringify(state)), state, folders: await foldersOf(repository, origin) };
  });
}

/** Reads a listing in `REF_FORMAT`, less the runs' branches. */
export function parseRefs(listing: string): Record<string, string> {
  const refs = Array.from(
    listing.matchAll(/^([^ \n]+) ([^\n]+)/gm),
    ([, name = '', value = '']) => [name, value] as const,
  );
  return Object.fromEntries(refs.filter(([name]) => !RUNS_BRANCH.test(name)));
}

export async function shallowOf(gitDir: string): Promise<string[]> {
  return (await readTextFile(path.join(gitDir, 'shallow')))?.match(/\w+/g) ?? [];
}

/** Where Git LFS keeps a repository's files. */
export function largeFilesOf({ commonDir, config }: Pick<Origin, 'commonDir' | 'config'>): string {
  return path.resolve(commonDir, config['lfs.storage'] ?? 'lfs', 'objects');
}

/** Whether a commit may need more than its own objects. It errs towards yes, which costs only time. */
export async function extrasOf(origin: Origin): Promise<{ hasSubmodules: boolean; hasLargeFiles: boolean }> {
  const attributes = (await readTextFile(path.join(origin.folder, '.gitattributes'))) ?? '';
  const modules = [path.join(origin.folder, '.gitmodules'), path.join(origin.commonDir, 'modules')];
  const isInUse = (await readdir(largeFilesOf(origin)).catch(() => [])).length > 0 || attributes.includes('filter=lfs');
  return {
    hasSubmodules: modules.some((place) => existsSync(place)),
    // With no filter, the coordinator's own worktrees would hold the pointers.
    hasLargeFiles: isInUse && Object.keys(origin.config).some((key) => key.startsWith('filter.lfs.')),
  };
}

/** The settings by which files are checked out. */
export function checkoutConfigOf({ config }: Origin): Record<string, string> {
  const isSent = (key: string) => COPIED_CONFIG.test(key) && key !== 'core.attributesfile';
  const sent = Object.fromEntries(Object.entries(config).filter(([key]) => isSent(key)));
  const keepsPointers =
    /^(1|true|on|yes)$/i.test(process.env.GIT_LFS_SKIP_SMUDGE ?? '') && 'filter.lfs.process' in sent;
  return keepsPointers ? { ...sent, 'filter.lfs.process': 'git-lfs filter-process --skip' } : sent;
}

async function readState({ git, root }: Repository, known: Origin): Promise<GitState> {
  const [origin, listing, branch, headCommit, remotes] = await Promise.all([
    readOrigin(git, root),
    git.text(['for-each-ref', REF_FORMAT, ...MIRRORED_REFS]),
    git.probe(['symbolic-ref', '--quiet', 'HEAD']),
    findCommit(git, 'HEAD'),
    git
      .probe(['config', '-z', '--get-regexp', '^remote\\..*\\.(url|partialclonefilter)$'])
      .then((text) => parseConfig(text ?? '')),
  ]);
  const refs = parseRefs(listing);
  const config = checkoutConfigOf(origin);
  // A remote is known by any setting, and its name decides the default target.
  for (const key of Object.keys(remotes)) config[key.replace(/\w+$/, 'skipfetchall')] = 'true';
  const remote = promisorOf(origin);
  const filter = remotes[`remote.${remote}.partialclonefilter`]?.includes('tree:') ? 'tree:0' : 'blob:none';
  const texts = Object.entries(textFilesOf(known)).map(async ([name, file]) => [
    name,
    (await readTextFile(file)) ?? '',
  ]);
  return {
    objectFormat: origin.objectFormat,
    refs,
    head: headCommit && !(branch && branch in refs) ? headCommit : `ref: ${branch}`,
    headCommit: headCommit ?? null,
    config,
    partial: remote ? { remote, filter } : null,
    shallow: await shallowOf(origin.commonDir),
    texts: Object.fromEntries(await Promise.all(texts)),
  };
}

function textFilesOf(origin: Origin): Record<string, string> {
  const own = ['info/attributes', 'info/exclude'].map((name) => [name, path.join(origin.commonDir, name)]);
  return { ...Object.fromEntries(own), [PERSONAL_ATTRIBUTES]: path.resolve(origin.folder, globalFile(origin)) };
}

/** Git writes a ref by renaming a file, which changes its folder's time. Undefined while a change is too fresh to tell. */
function stampOf(origin: Origin): string | undefined {
  const { gitDir, commonDir } = origin;
  const known = refFolders(origin);
  if (known.stamp && known.stamp === stampOfAll(known.places)) return known.stamp;
  known.places = [
    ...['HEAD', 'reftable'].map((name) => path.join(gitDir, name)),
    ...['packed-refs', 'reftable', 'config', 'shallow', 'worktrees'].map((name) => path.join(commonDir, name)),
    ...Object.values(textFilesOf(origin)),
    ...MIRRORED_REFS.flatMap((name) => foldersUnder(commonDir, name)),
  ];
  known.stamp = stampOfAll(known.places);
  return known.stamp;
}

function stampOfAll(places: string[]): string | undefined {
  const found = places.map((place) => statSync(place, { throwIfNoEntry: false }));
  const isFresh = (time: number) => Math.abs(Date.now() - time) < (time % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine);
  if (found.some((stats) => stats && isFresh(stats.ctimeMs))) return undefined;
  return found.map((stats) => stats && `${stats.ino} ${stats.ctimeMs} ${stats.size}`).join();
}

function foldersUnder(gitDir: string, name: string): string[] {
  const folder = path.join(gitDir, name);
  if (RUNS_BRANCH.test(name)) return [];
  try {
    const inner = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return [folder, ...inner.flatMap((entry) => foldersUnder(gitDir, `${name}/${entry.name}`))];
  } catch {
    // It may be made later.
    return [folder];
  }
}
