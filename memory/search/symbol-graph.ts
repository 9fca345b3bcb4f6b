import path from 'node:path';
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

  const canSee = (from: IndexedFile, callee: Located) => isVisibleFrom(from, imports.get(from.key) ?? [], callee);

  return {
    calls: (caller, callee) =>
      callee.fn !== undefined && !!caller.fn?.calls.includes(callee.symbol) && canSee(caller.file, callee),
    callerCount: (callee) =>
      (callersByName.get(callee.symbol) ?? []).filter(
        (file) => callee.fn && file.path !== callee.file.path && canSee(file, callee),
      ).length,
  };
}

/** Calls are recorded by bare name. One reaches `callee` only from beside it, or from a file whose imports mention it. */
export function isVisibleFrom(from: IndexedFile, imports: string[], { file, symbol, fn }: Located): boolean {
  if (from.path === file.path) return true;
  const { dir, name } = path.posix.parse(file.path);
  const sharesPackages = file.kind === 'go' || file.kind === 'java';
  if (sharesPackages && path.posix.dirname(from.path) === (dir || '.')) return true;
  const handles = [symbol, fn?.container, file.kind === 'go' ? path.posix.basename(dir) : name];
  return imports.some((word) => handles.includes(word));
}
