import path from 'node:path';
import { groupBy } from '../../config/group-by.ts';
import type { CodeIndex } from '../index/code-index.ts';
import type { IndexedFile, Located } from '../index/located.ts';

/** Who calls whom among some chunks, and how widely each is used in their tree. */
export interface SymbolGraph {
  calls(caller: Located, callee: Located): boolean;
  /** The number of other files that call it. */
  callerCount(callee: Located): number;
}

export async function symbolGraph(index: CodeIndex, chunks: Located[], files: IndexedFile[]): Promise<SymbolGraph> {
  const names = [...new Set(chunks.filter((chunk) => chunk.fn).map((chunk) => chunk.symbol))];
  const calling = await index.filesCalling(names, files);
  const callersByName = new Map(names.map((name, i) => [name, calling[i] ?? []]));
  const imports = await index.importsOf([...calling.flat(), ...chunks.map((chunk) => chunk.file)]);

  const namesakes = groupBy(chunks, (chunk) => chunk.symbol);
  const canSee = (from: IndexedFile, callee: Located) => {
    const reachOf = (chunk: Located) => reach(from, imports.get(from.key) ?? [], chunk);
    const isOutdone = () => namesakes.get(callee.symbol)?.some((other) => reachOf(other) === 'direct');
    return reachOf(callee) === 'direct' || (reachOf(callee) === 'by name' && !isOutdone());
  };

  return {
    calls: (caller, callee) =>
      callee.fn !== undefined && !!caller.fn?.calls.includes(callee.symbol) && canSee(caller.file, callee),
    callerCount: (callee) =>
      (callersByName.get(callee.symbol) ?? []).filter(
        (file) => callee.fn && file.path !== callee.file.path && canSee(file, callee),
      ).length,
  };
}

/**
 * Calls are recorded by bare name, so one counts only where its file can see the function: directly, from beside it or
 * by importing its module, or by importing its name from some other module, which may pass it on.
 */
export function reach(
  from: IndexedFile,
  imports: string[],
  { file, symbol, fn }: Located,
): 'direct' | 'by name' | undefined {
  if (seesModule(from, imports)(file)) return 'direct';
  return imports.includes(symbol) || imports.includes(fn?.container ?? '') ? 'by name' : undefined;
}

/** Tells whether a file is `from` itself, is in its package, or is a module that it imports. */
export function seesModule(from: IndexedFile, imports: string[]): (file: IndexedFile) => boolean {
  const folder = path.posix.dirname(from.path);
  return (file) => {
    const { dir, name } = path.posix.parse(file.path);
    const sharesPackage = (file.kind === 'go' || file.kind === 'java') && folder === (dir || '.');
    const module = file.kind === 'go' ? path.posix.basename(dir) : name;
    return from.path === file.path || sharesPackage || imports.includes(module);
  };
}
