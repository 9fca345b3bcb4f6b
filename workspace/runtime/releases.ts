// A project's own packages are often installed too: as a dependency of its tools, or for the machine's other work. Such
// a release holds the answer to a task, so in a task's copy the Coder is not shown it.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import { escapeRegExp } from '../escape-regexp.ts';
import type { Git } from '../git/git.ts';
import { listFiles, readTexts } from '../git/trees.ts';
import { entryAt } from '../paths.ts';
import { fromRaw } from '../raw-text.ts';
import type { Mount } from '../sandbox/mounts.ts';
import { belongsToTests } from '../test-files.ts';

/** The names by which a project's code is imported. */
export interface OwnPackages {
  node: string[];
  python: string[];
  go: string[];
}

const NOT_PUBLISHED = /(^|\/)(examples?|docs?|benchmarks?|node_modules|vendor)\//;
const PYTHON_MANIFEST = /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/;
const PYTHON_PACKAGE = /^(?:src\/|lib\/)?(\w+)(?:\/__init__)?\.py$/;
const NODE_NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/;

export async function ownPackagesOf(git: Git, base: string): Promise<OwnPackages> {
  const all = (await listFiles(git, base)).map((file) => file.path);
  const files = all.filter((file) => !belongsToTests(file) && !NOT_PUBLISHED.test(file));
  const manifests = files.filter((file) => /(^|\/)(package\.json|go\.mod)$/.test(file));
  const wanted = manifests.map((file) => ({ tree: base, path: file }));
  const own: OwnPackages = { node: [], python: [], go: [] };

  for (const [file, text] of await readTexts(git, wanted)) {
    if (file.endsWith('go.mod')) own.go.push(...(/^module\s+"?([\w./~-]+)/m.exec(text)?.slice(1) ?? []));
    else {
      const { name, private: isPrivate } = parse(text) ?? {};
      if (typeof name === 'string' && NODE_NAME.test(name) && !isPrivate) own.node.push(name);
    }
  }
  const projects = files.filter((file) => PYTHON_MANIFEST.test(file)).map((file) => file.replace(/[^/]*$/, ''));
  for (const folder of new Set(projects)) {
    const inside = files.filter((file) => file.startsWith(folder));
    own.python.push(...inside.flatMap((file) => PYTHON_PACKAGE.exec(file.slice(folder.length))?.slice(1) ?? []));
  }
  return own;
}

/** Matches a path of the worktree as far as the release that it lies in. */
export function releaseMatcher({ node, python }: OwnPackages): RegExp {
  const anyOf = (names: string[]) => (names.length > 0 ? `(${names.map(escapeRegExp).join('|')})` : '(?!)');
  const inNode = `node_modules/${anyOf(node)}`;
  const inPython = `site-packages/([^/]+/_vendor/|__pycache__/)?${anyOf(python)}(\\.py|\\.[^/]+\\.pyc)?`;
  return new RegExp(`(^|/)(${inNode}|${inPython})(?=/|$)`);
}

/** The releases among what a set-up has made. Its inventory is long, so that is read only when it has changed. */
export function releasesInstalled(inventoryFile: string, own: OwnPackages): () => string[] {
  const isRelease = new RegExp(`${releaseMatcher(own).source}$`);
  let known = { writtenAt: 0, names: [] as string[] };
  return () => {
    const writtenAt = entryAt(inventoryFile)?.mtimeMs ?? 0;
    if (writtenAt > 0 && writtenAt !== known.writtenAt) {
      const inventory: [string, string][] = JSON.parse(readFileSync(inventoryFile, 'utf8'));
      known = { writtenAt, names: inventory.flatMap(([name]) => (isRelease.test(name) ? fromRaw(name) : [])) };
    }
    return known.names;
  };
}

/** The releases in `places`, which are installations and package caches, where a command would find them. */
export function releasesIn(
  places: Pick<Extract<Mount, { from: string }>, 'from' | 'at'>[],
  own: OwnPackages,
): string[] {
  const under = (folders: string[], names: string[]) =>
    folders.flatMap((folder) => names.map((name) => `${folder}/${name}`));
  const modules = under(['.', 'lib', 'versions/node/*/lib'], ['node_modules', 'node_modules/*/node_modules']);
  const sites = under(['.', 'lib', '{versions,envs}/*/lib'], ['python*/{site,dist}-packages']);
  const inSite = own.python.flatMap((name) => [`${name}{,.py}`, `__pycache__/${name}.*`, `pip/_vendor/${name}`]);
  // Go writes a capital as "!" and the small letter, for file systems that ignore case.
  const escaped = own.go.map((name) => name.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`));
  const patterns = [
    ...under(modules, own.node),
    ...under(sites, inSite),
    ...escaped.flatMap((name) => [`mod/${name}@*`, `mod/cache/download/${name}/@v`]),
  ];
  return places.flatMap(({ from, at }) =>
    patterns.flatMap((pattern) => expand(from, pattern)).map((found) => path.join(at, found)),
  );
}

/** The paths from `root` that are there, and match. */
function expand(root: string, pattern: string): string[] {
  let found = ['.'];
  for (const part of pattern.split('/')) {
    if (found.length === 0) break;
    const isMatch = /[*{]/.test(part) ? picomatch(part, { nonegate: true }) : undefined;
    found = found
      .flatMap((folder) => {
        const names = isMatch ? namesIn(path.join(root, folder)).filter((name) => isMatch(name)) : [part];
        return names.map((name) => path.join(folder, name));
      })
      .filter((file) => entryAt(path.join(root, file))?.isSymbolicLink() === false);
  }
  return found;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
