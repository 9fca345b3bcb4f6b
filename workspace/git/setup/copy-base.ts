import { existsSync } from 'node:fs';
import { copyFile, link, mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders.ts';
import { gitIn } from '../git.ts';
import { quotePath } from '../quoting.ts';
import { fetchMissing, gitOf, type Origin } from './origin.ts';
import { findSubmodule, gitlinksOf } from './submodules.ts';

export const BRANCH = 'main';

/** How files are checked out. Nothing that names a remote is among them. */
export const COPIED_CONFIG = /^(filter\.|lfs\.fetch|core\.attributesfile$|submodule\..*\.update$)/;

interface Copy {
  commit: string;
  to: string;
  /** Keeps each commit's objects packed, for the next copy. Only one copy at a time may use it. */
  packs: string;
}

/** Makes a repository that holds one commit, under its own hash, with no history and no link to where it is from. */
export async function copyBase(origin: Origin, copy: Copy): Promise<void> {
  const { commit, to } = copy;
  const gitDir = path.join(to, '.git');
  // Written by hand, since an episode waits for every process that is started here.
  for (const folder of ['objects/pack', 'objects/info', 'refs/heads']) {
    await mkdir(path.join(gitDir, folder), { recursive: true });
  }
  const files = {
    HEAD: `ref: refs/heads/${BRANCH}`,
    [`refs/heads/${BRANCH}`]: commit,
    shallow: commit,
    config: configOf(origin),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(path.join(gitDir, name), `${text}\n`);

  const packed = await packOf(origin, copy);
  for (const name of await readdir(packed)) {
    const ends = [path.join(packed, name), path.join(gitDir, 'objects', 'pack', name)] as const;
    await link(...ends).catch(() => copyFile(...ends));
  }

  await copySubmodules(origin, copy);
}

function configOf({ objectFormat, config, commonDir }: Origin): string {
  const largeFiles = path.join(commonDir, 'lfs');
  return configText(objectFormat, {
    ...Object.fromEntries(Object.entries(config).filter(([key]) => COPIED_CONFIG.test(key))),
    ...(existsSync(largeFiles) && { 'lfs.storage': largeFiles }),
  });
}

/** The text of a repository's `config`. */
export function configText(objectFormat: string, config: Record<string, string>): string {
  const settings = {
    'core.repositoryformatversion': objectFormat === 'sha1' ? '0' : '1',
    ...(objectFormat !== 'sha1' && { 'extensions.objectformat': objectFormat }),
    ...config,
  };
  const entries = Object.entries(settings).map(([key, value]) => {
    const [section, ...inner] = key.split('.');
    const name = inner.pop();
    const subsection = inner.length > 0 ? ` ${quotePath(inner.join('.'))}` : '';
    return `[${section}${subsection}]\n\t${name} = ${quotePath(value)}`;
  });
  return entries.join('\n');
}

/** The copy's own git packs it, borrowing the origin's objects for this one command. It knows the commit to have no parent. */
async function packOf(origin: Origin, { commit, to, packs }: Copy): Promise<string> {
  const folder = path.join(packs, commit);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.new`;
  await removeAll(draft);
  await mkdir(draft, { recursive: true });
  await fetchMissing(origin, commit);
  const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: origin.objectFolders.map(quotePath).join(path.delimiter) };
  const options = ['--quiet', '--revs', '--window=0', '--no-use-bitmap-index'];
  await gitIn(to, env).text(['pack-objects', ...options, path.join(draft, 'pack')], { input: `${commit}\n` });
  await rename(draft, folder);
  return folder;
}

/** Each goes where a checkout would have it, which is where a worktree looks first. */
async function copySubmodules(origin: Origin, { commit, to, packs }: Copy): Promise<void> {
  for (const link of await gitlinksOf(gitOf(origin), commit)) {
    const scratch = path.join(packs, `${link.commit}.download`);
    const inner = await findSubmodule(origin, link, { base: commit, scratch });
    if (inner) await copyBase(inner, { commit: link.commit, to: path.join(to, link.path), packs });
  }
}
