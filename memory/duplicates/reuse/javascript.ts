import path from 'node:path/posix';
import { type ImportRules, nearestManifest, type Site } from './site.ts';

/** In the style of the two files: ES or CommonJS, and with the extension that their own relative imports have. */
export const JAVASCRIPT: ImportRules = {
  manifests: ['package.json'],
  access(site) {
    const [own, target] = [site.read(site.from) ?? '', site.read(site.to) ?? ''];
    const specifier = packageOf(site) ?? relativePath(site, `${own}\n${target}`);
    const binding = bindingOf(site, target);
    const isCommonJs = !/^(import|export) /m.test(own) && /\brequire\(|\bmodule\.exports\b/.test(own + target);
    return {
      statement: isCommonJs ? `const ${binding} = require('${specifier}');` : `import ${binding} from '${specifier}';`,
    };
  },
};

/** Another package of a workspace is imported by its name. */
function packageOf(site: Site): string | undefined {
  const theirs = nearestManifest(site, site.to, 'package.json');
  if (!theirs || theirs.folder === '.' || theirs.folder === nearestManifest(site, site.from, 'package.json')?.folder)
    return undefined;
  return /"name"\s*:\s*"([^"]+)"/.exec(theirs.text)?.[1];
}

function relativePath({ from, to }: Site, samples: string): string {
  const extension = path.extname(to);
  const relative = path.relative(
    path.dirname(from),
    to.slice(0, -extension.length) + writtenExtension(extension, samples),
  );
  return relative.startsWith('../') ? relative : `./${relative}`;
}

function writtenExtension(extension: string, samples: string): string {
  const isTypeScript = /tsx?$/.test(extension);
  const sample = /(?:from |require\()['"](\.[^'"]*)['"]/.exec(samples)?.[1];
  if (sample === undefined) return isTypeScript ? '' : extension;
  if (/\.[cm]?tsx?$/.test(sample)) return extension;
  return /\.[cm]?jsx?$/.test(sample) ? extension.replace(/tsx?$/, 'js') : '';
}

function bindingOf({ name, to }: Site, target: string): string {
  if (name === 'default') return path.parse(to).name.replace(/\W/g, '');
  const escaped = name.replace(/\W/g, '\\$&');
  const asDefault = new RegExp(`(export default|module\\.exports =) +((async +)?function\\*? +|class +)?${escaped}\\b`);
  if (asDefault.test(target)) return name;
  const aliased = new RegExp(
    `export \\{[^}]*\\b${escaped} as (\\w+)|module\\.exports = \\{[^}]*?(\\w+): ${escaped}\\b`,
  );
  const [, asAlias, keyAlias] = aliased.exec(target) ?? [];
  const alias = asAlias ?? keyAlias;
  return alias === 'default' ? name : `{ ${alias ?? name} }`;
}
