import path from 'node:path';
import type { Pair } from './pairs.ts';

const { posix } = path;

/** The text of a file in the change's result; empty when there is none. */
type Read = (file: string) => Promise<string>;

/** How the copy's file gets at the original: the import to write, and what stands in its way. */
export async function describeReuse(pair: Pair, read: Read): Promise<string> {
  const { copy, original } = pair;
  const { container, exported } = original.fn;
  if (copy.file.path === original.file.path) return `${original.symbol} is in the same file.`;

  const statement = await importOf(pair, read);
  if (!statement) return `${original.symbol} is in the same package.`;
  if (exported) return statement;
  const obstacle = container
    ? `move ${original.symbol} out of ${container}, or make it public`
    : `export ${original.symbol}`;
  return `${statement} (first ${obstacle})`;
}

/** Undefined where none is needed. A method is reached through its class. */
async function importOf({ copy, original }: Pair, read: Read): Promise<string | undefined> {
  const { dir, name: stem } = posix.parse(original.file.path);
  const name = (original.fn.exported && original.fn.container) || original.symbol;
  const isNeighbour = posix.dirname(copy.file.path) === (dir || '.');

  switch (original.file.kind) {
    case 'python': {
      const module = posix.join(dir, stem).replace(/^(.*\/)?src\/|\/__init__$/g, '');
      return `from ${module.replaceAll('/', '.')} import ${name}`;
    }
    case 'rust': {
      const module = posix.join(dir, stem).replace(/^(.*\/)?src\/|(^|\/)(mod|lib|main)$/g, '');
      return `use ${['crate', ...module.split('/').filter(Boolean), name].join('::')};`;
    }
    case 'go':
      return isNeighbour ? undefined : `import "${await goPackageOf(dir, read)}"`;
    case 'java': {
      const pack = /^package\s+([\w.]+)/m.exec(await read(original.file.path))?.[1];
      return isNeighbour ? undefined : `import ${pack ? `${pack}.` : ''}${stem};`;
    }
    default:
      return javaScriptImport({ from: copy.file.path, to: original.file.path, name }, read);
  }
}

async function goPackageOf(folder: string, read: Read): Promise<string> {
  for (let root = folder || '.'; ; root = posix.dirname(root)) {
    const module = /^module\s+"?([^\s"]+)/m.exec(await read(posix.join(root, 'go.mod')))?.[1];
    if (module) return posix.join(module, posix.relative(root, folder || '.'));
    if (root === '.') return folder;
  }
}

/** In the style of the two files: ES or CommonJS, and with the extension that their own relative imports have. */
async function javaScriptImport(
  { from, to, name }: { from: string; to: string; name: string },
  read: Read,
): Promise<string> {
  const [own, target] = [await read(from), await read(to)];
  const extension = posix.extname(to);
  const sample = /(?:from |require\()['"](\.[^'"]*)['"]/.exec(`${own}\n${target}`)?.[1];
  const sampleExtension = sample === undefined ? undefined : (/\.[cm]?[jt]sx?$/.exec(sample)?.[0] ?? '');
  let written = extension.includes('t') ? '' : extension;
  if (sampleExtension !== undefined)
    written = sampleExtension && (sampleExtension.includes('t') ? extension : extension.replace(/tsx?$/, 'js'));

  const relative = posix.relative(posix.dirname(from), to.slice(0, -extension.length) + written);
  const specifier = relative.startsWith('../') ? relative : `./${relative}`;
  const escaped = name.replace(/[^\w]/g, '\\$&');
  const isDefault =
    name === 'default' ||
    new RegExp(`(export default|module\\.exports =) +((async +)?function\\*? +|class +)?${escaped}\\b`).test(target);
  const binding = isDefault ? name.replace(/^default$/, posix.parse(to).name.replace(/\W/g, '')) : `{ ${name} }`;
  const isCommonJs = /\brequire\(|\bmodule\.exports\b/.test(own) && !/^(import|export) /m.test(own);
  return isCommonJs ? `const ${binding} = require('${specifier}');` : `import ${binding} from '${specifier}';`;
}
