// The languages whose imports follow from where a file lies.
import path from 'node:path/posix';
import { areNeighbours, foldersAbove, type ImportRules, nearestManifest } from './site.ts';

export const PYTHON: ImportRules = {
  manifests: ['__init__.py', 'pyproject.toml'],
  access(site) {
    const isPackage = (folder: string) => site.read(path.join(folder, '__init__.py')) !== undefined;
    const root = isPackage(path.dirname(site.to))
      ? foldersAbove(site.to).find((folder) => !isPackage(folder))
      : nearestManifest(site, site.to, 'pyproject.toml')?.folder;
    const parts = path
      .relative(root ?? '.', site.to)
      .replace(/^src\/|(\/__init__)?\.py$/gi, '')
      .split('/');
    if (!parts.every((part) => /^[\p{L}_][\p{L}\d_]*$/u.test(part))) return 'unreachable';
    return { statement: `from ${parts.join('.')} import ${site.name}` };
  },
};

export const GO: ImportRules = {
  manifests: ['go.mod'],
  access(site) {
    if (areNeighbours(site)) return 'same package';
    const internalTo = /^(.*\/)internal\//.exec(site.to)?.[1] ?? '';
    if (/^package main\b/m.test(site.read(site.to) ?? '') || !site.from.startsWith(internalTo)) return 'unreachable';
    const manifest = nearestManifest(site, site.to, 'go.mod');
    const module = /^module\s+"?([^\s"]+)/m.exec(manifest?.text ?? '')?.[1] ?? '';
    return {
      statement: `import "${path.join(module, path.relative(manifest?.folder ?? '.', path.dirname(site.to)))}"`,
    };
  },
};

export const RUST: ImportRules = {
  manifests: ['Cargo.toml'],
  access(site) {
    const manifest = nearestManifest(site, site.to, 'Cargo.toml');
    // Binaries, examples and tests are crates of their own, beside their package's library.
    const isOutside =
      manifest?.folder !== nearestManifest(site, site.from, 'Cargo.toml')?.folder ||
      /(^|\/)(src\/bin|examples|tests|benches)\//.test(site.from);
    const name = /^name\s*=\s*"([^"]+)"/m.exec(manifest?.text ?? '')?.[1]?.replaceAll('-', '_');
    const modules = site.to
      .replace(/^(.*\/)?src\/|\.rs$/g, '')
      .replace(/(^|\/)(mod|lib|main)$/, '')
      .split('/')
      .filter(Boolean);
    return { statement: `use ${[(isOutside && name) || 'crate', ...modules, site.name].join('::')};` };
  },
};

export const JAVA: ImportRules = {
  manifests: [],
  access(site) {
    if (areNeighbours(site)) return 'same package';
    const pack = /^package\s+([\w.]+)/m.exec(site.read(site.to) ?? '')?.[1];
    return pack ? { statement: `import ${pack}.${path.parse(site.to).name};` } : 'unreachable';
  },
};
