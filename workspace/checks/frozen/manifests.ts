// Manifests mix dependencies, which a change may alter, with the configuration of checks, which it may not.
import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';

type Table = Record<string, unknown>;

/** The change's file with the base's configuration in it. `before` is empty for a new file. */
export type Merge = (before: string, after: string) => string | Promise<string>;

const NODE_TOOLS =
  'jest jest-junit vitest mocha ava tap c8 nyc babel eslintConfig eslintIgnore prettier stylelint xo standard wireit nx config'.split(
    ' ',
  );
const PYTHON_TOOLS =
  'pytest coverage tox ruff mypy pyright basedpyright ty black isort flake8 pylint poe taskipy hatch.envs pdm.scripts'.split(
    ' ',
  );
const PYPROJECT = [...PYTHON_TOOLS.map((tool) => `tool.${tool}`), 'project.entry-points.pytest11'];
const CARGO =
  'lints workspace.lints workspace.exclude workspace.default-members package.autotests lib.test lib.doctest lib.harness profile.test'.split(
    ' ',
  );
const INSTALL_HOOK = /^((pre|post)?(install|prepare))$/;

export const mergePackageJson: Merge = (before, after) => {
  const indent = /^[ \t]+/m.exec(after)?.[0] ?? '  ';
  return merged(
    { before, after, parse: JSON.parse, print: (table) => `${JSON.stringify(table, null, indent)}\n` },
    (base, own) => {
      for (const key of NODE_TOOLS) restore(base, own, key);
      for (const key of ['workspaces', 'workspaces.packages']) restoreMembers(base, own, key);
      const [old, now] = [scriptsIn(before), scriptsIn(after)];
      const isHook = (name: string) => INSTALL_HOOK.test(name) || Object.hasOwn(old, name.replace(/^(pre|post)/, ''));
      const kept = Object.entries(now).filter(([name]) => Object.hasOwn(old, name) || !isHook(name));
      const scripts = { ...Object.fromEntries(kept), ...old };
      if (!isDeepStrictEqual(scripts, now)) own.scripts = scripts;
    },
  );
};

export const mergePyproject = tomlMerge(PYPROJECT, 'tool.uv.workspace.members');
export const mergeCargoToml = tomlMerge(CARGO, 'workspace.members');

export function scriptsIn(manifest: string): Record<string, string> {
  const scripts = Object.entries(valueAt(parsed(manifest, JSON.parse), 'scripts') ?? {});
  return Object.fromEntries(scripts.filter(([, script]) => typeof script === 'string'));
}

/** A workspace may gain members, but lose none. */
export function onlyGrows(before: unknown[], after: unknown[]): boolean {
  const excludes = (member: unknown) => String(member).startsWith('!') && !before.includes(member);
  return before.every((member) => after.includes(member)) && !after.some(excludes);
}

function tomlMerge(keys: string[], members: string): Merge {
  return (before, after) =>
    merged({ before, after, parse: parseToml, print: stringifyToml }, (base, own) => {
      for (const key of keys) restore(base, own, key);
      restoreMembers(base, own, members);
    });
}

function merged(
  {
    before,
    after,
    parse,
    print,
  }: { before: string; after: string; parse(text: string): unknown; print(table: Table): string },
  restoreAll: (base: Table, own: Table) => void,
): string {
  const own = parsed(after, parse);
  if (!own) return before || after;
  restoreAll(parsed(before, parse) ?? {}, own);
  return isDeepStrictEqual(own, parsed(after, parse)) ? after : print(own);
}

function parsed(text: string, parse: (text: string) => unknown): Table | undefined {
  try {
    const value = parse(text);
    return isTable(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function restoreMembers(base: Table, own: Table, key: string): void {
  const [before, after] = [valueAt(base, key), valueAt(own, key)];
  if (Array.isArray(before) && !onlyGrows(before, Array.isArray(after) ? after : [])) restore(base, own, key);
}

function restore(base: Table, own: Table, key: string): void {
  if (isDeepStrictEqual(valueAt(base, key), valueAt(own, key))) return;
  const [step = '', ...rest] = key.split('.');
  const [old, now] = [base[step], own[step]];
  const inner = isTable(now) ? now : {};
  if (rest.length > 0) restore(isTable(old) ? old : {}, inner, rest.join('.'));
  // An empty table can mean something, as Cargo's `[lib]` does.
  if (old === undefined && (rest.length === 0 || Object.keys(inner).length === 0)) delete own[step];
  else own[step] = rest.length > 0 ? inner : old;
}

function valueAt(table: Table | undefined, key: string): unknown {
  return key.split('.').reduce<unknown>((value, step) => (isTable(value) ? value[step] : undefined), table);
}

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
