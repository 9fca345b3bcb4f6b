import path from 'node:path/posix';
import { sliceLines } from '../../../workspace/git/trees.ts';
import type { Pair } from '../pairs.ts';
import { JAVASCRIPT } from './javascript.ts';
import { GO, JAVA, PYTHON, RUST } from './modules.ts';
import { foldersAbove, type ImportRules, type Site } from './site.ts';

const RULES: Partial<Record<string, ImportRules>> = { python: PYTHON, go: GO, rust: RUST, java: JAVA };

/** The files that `describeReuse` may read. */
export function filesForReuse({ copy, original }: Pair): string[] {
  const { manifests } = RULES[original.file.kind] ?? JAVASCRIPT;
  const files = [copy.file.path, original.file.path];
  return [
    ...files,
    ...files.flatMap(foldersAbove).flatMap((folder) => manifests.map((name) => path.join(folder, name))),
  ];
}

/** How the copy's file gets at the original: the import to write, and what stands in its way. */
export function describeReuse({ copy, original }: Pair, read: Site['read']): string {
  const { symbol, file, fn } = original;
  if (copy.file.path === file.path) return `${symbol} is in the same file.`;

  const site = { from: copy.file.path, to: file.path, name: (fn.exported && fn.container) || symbol, read };
  const access = (RULES[file.kind] ?? JAVASCRIPT).access(site);
  if (access === 'unreachable')
    return `${file.path} cannot be imported from here. Move ${symbol} to a module that both can import.`;
  if (access === 'same package') {
    const isPrivate = file.kind === 'java' && /^[^(]*\bprivate\b/.test(sliceLines(read(file.path) ?? '', original));
    return `${symbol} is in the same package${isPrivate ? ', but private' : ''}.`;
  }
  if (fn.exported) return access.statement;
  const step = fn.container ? `move ${symbol} out of ${fn.container}, or make it public` : `export ${symbol}`;
  return `${access.statement} (first ${step})`;
}
