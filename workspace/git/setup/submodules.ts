import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, Problem } from '../../../config/problem.ts';
import { type Git, gitIn, parseConfig, splitRecords } from '../git.ts';
import { FETCH_TIMEOUT_MS, findCommit } from '../refs.ts';
import { gitOf, type Origin, readOrigin } from './origin.ts';

export interface Gitlink {
  path: string;
  commit: string;
}

export async function gitlinksOf(git: Git, commit: string): Promise<Gitlink[]> {
  return splitRecords(await git.text(['ls-tree', '-r', '-d', '-z', '--full-tree', commit])).flatMap((record) => {
    const [, pinned, place] = /^160000 commit (\w+)\t(.*)$/s.exec(record) ?? [];
    return pinned && place ? { path: place, commit: pinned } : [];
  });
}

/** The `.gitmodules` of `commit`, and the name that it gives the submodule at `place`. */
export async function submoduleIn(git: Git, commit: string, place: string) {
  const listed = await git.probe(['config', '-z', '--list', '--no-includes', `--blob=${commit}:.gitmodules`]);
  const modules = parseConfig(listed ?? '');
  const key = Object.keys(modules).find((name) => /^submodule\..+\.path$/.test(name) && modules[name] === place);
  return { name: key?.slice('submodule.'.length, -'.path'.length), modules };
}

/**
 * A repository that has a submodule's commit: the user's own copy, or else a download into `scratch` from the URL
 * that `base` gives. Undefined for a submodule that git would leave empty too.
 */
export async function findSubmodule(
  parent: Origin,
  link: Gitlink,
  { base, scratch }: { base: string; scratch: string },
): Promise<Origin | undefined> {
  const { name, modules } = await submoduleIn(gitOf(parent), base, link.path);
  const own = await usersCopy(parent, link, name);
  if (own || name === undefined) return own;
  const update = `submodule.${name}.update`;
  if ((parent.config[update] ?? modules[update]) === 'none') return undefined;

  try {
    return await download(parent, { url: modules[`submodule.${name}.url`] ?? '', commit: link.commit, scratch });
  } catch (error) {
    throw new Problem(
      'unavailable',
      `The submodule ${link.path} is not here at ${link.commit.slice(0, 7)}, and could not be fetched. ` +
        `Run \`git submodule update --init --recursive\` with the base checked out, ` +
        `or do without it: \`git config ${update} none\`. ${messageOf(error)}`,
    );
  }
}

async function usersCopy(parent: Origin, link: Gitlink, name: string | undefined): Promise<Origin | undefined> {
  const checkout = path.join(parent.folder, link.path);
  const hasStore = name !== undefined && !name.split('/').includes('..');
  const stores = hasStore ? [parent.gitDir, parent.commonDir].map((dir) => path.join(dir, 'modules', name)) : [];
  for (const gitDir of [path.join(checkout, '.git'), ...stores].filter(existsSync)) {
    const folder = existsSync(checkout) ? checkout : gitDir;
    const git = gitOf({ folder, gitDir });
    if (await findCommit(git, link.commit)) return readOrigin(git, folder);
  }
  return undefined;
}

async function download(
  parent: Origin,
  { url, commit, scratch }: { url: string; commit: string; scratch: string },
): Promise<Origin> {
  const address = await resolveUrl(parent, url);
  await mkdir(scratch, { recursive: true });
  await gitIn(scratch).text(['init', '--quiet', '--template=', `--object-format=${parent.objectFormat}`]);
  const git = gitOf({ folder: scratch, gitDir: path.join(scratch, '.git') });
  await git.text(['config', 'remote.origin.url', address]);

  // As for `git submodule`, a URL that a repository supplies may use only the protocols that git deems safe.
  const options = { env: { GIT_PROTOCOL_FROM_USER: '0' }, signal: AbortSignal.timeout(5 * FETCH_TIMEOUT_MS) };
  const fetch = (...args: string[]) => git.text(['fetch', '--quiet', '--no-recurse-submodules', ...args], options);
  // Not every server gives out a commit by its hash.
  await fetch('--depth=1', 'origin', commit).catch(() =>
    fetch('--tags', 'origin', '+refs/heads/*:refs/remotes/origin/*'),
  );
  if (!(await findCommit(git, commit))) throw new Error('Its remote does not have that commit.');
  return readOrigin(git, scratch);
}

/** A URL that starts with ./ or ../ is relative to the parent's own, or to its folder if it has no remote. */
async function resolveUrl(parent: Origin, url: string): Promise<string> {
  if (!/^\.\.?\//.test(url)) return url;
  const remotes = parseConfig(
    (await gitOf(parent).probe(['config', '-z', '--get-regexp', '^remote\\..*\\.url$'])) ?? '',
  );
  const from = remotes['remote.origin.url'] ?? Object.values(remotes)[0] ?? parent.folder;
  const [, host, place = ''] = /^(\w[\w+]*:\/\/[^/]*|[^/:]+:)?(.*)$/s.exec(from) ?? [];
  return host ? host + path.posix.join(place, url) : path.resolve(parent.folder, place, url);
}
