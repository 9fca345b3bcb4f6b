import path from 'node:path';
import type { Pair } from './pairs.ts';

const { posix } = path;

/** The text of a file in the change's result; empty when there is none. */
type Read = (file: string) => string;

/** The files that `describeReuse` may read. */
export function filesForReuse({ copy, original: { file } }: Pair): string[] {
  return [copy.file.path, file.path, ...(file.kind === 'go' ? moduleFilesOf(file.path) : [])];
}

/** How the copy's file gets at the original: the import to write, and what stands in its way. */
export function describeReuse(pair: Pair, read: Read): string {
  const { copy, original } = pair;
  const { container, exported } = original.fn;
  if (copy.file.path === original.file.path) return `${original.symbol} is in the same file.`;

  const statement = importOf(pair, read);
  if (!statement) return `${original.symbol} is in the same package.`;
  if (exported) return statement;
  const obstacle = container
    ? `move ${original.symbol} out of ${container}, or make it public`
    : `export ${original.symbol}`;
  return `${statement} (first ${obstacle})`;
}

/** Undefined where none is needed. A method is reached through its class. */
function importOf({ copy, original }: Pair, read: Read): string | undefined {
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
      return isNeighbour ? undefined : `import "${goPackageOf(original.file.path, read)}"`;
    case 'java': {
      const pack = /^package\s+([\w.]+)/m.exec(read(original.file.path))?.[1];
      return isNeighbour ? undefined : `import ${pack ? `${pack}.` : ''}${stem};`;
    }
    default:
      return javaScriptImport({ from: copy.file.path, to: original.file.path, name }, read);
  }
}

/** Where the go.mod of a file may be, the nearest first. */
function moduleFilesOf(file: string): string[] {
  const folder = posix.dirname(file);
  return [posix.join(folder, 'go.mod'), ...(folder === '.' ? [] : moduleFilesOf(folder))];
}

function goPackageOf(file: string, read: Read): string {
  for (const moduleFile of moduleFilesOf(file)) {
    const module = /^module\s+"?([^\s"]+)/m.exec(read(moduleFile))?.[1];
    if (module) return posix.join(module, posix.relative(posix.dirname(moduleFile), posix.dirname(file)));
  }
  return posix.dirname(file);
}

/** In the style of the two files: ES or CommonJS, and with the extension that their own relative imports have. */
function javaScriptImport({ from, to, name }: { from: string; to: string; name: string }, read: Read): string {
  const [own, target] = [read(from), read(to)];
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
