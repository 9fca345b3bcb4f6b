import { groupBy } from '../../config/group-by.ts';
import type { CodeIndex } from '../../memory/index/code-index.ts';
import type { IndexedFile, Located } from '../../memory/index/located.ts';
import { withoutOverloads } from '../../memory/search/locate/helpers.ts';
import { isHelper } from '../../memory/search/search.ts';
import { reach } from '../../memory/search/symbol-graph.ts';
import type { Git } from '../../workspace/git/git.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import { isSource, type Replayed } from './commits.ts';

export interface NewCall {
  file: string;
  symbol: string;
  /** The helper is in none of the files that the commit changes, so the Coder would not come across it. */
  isElsewhere: boolean;
}

/**
 * The parent's functions that a source function calls after the commit, and did not call before. Calls are known by
 * name alone, so one counts only if the parent has one function of that name (or its overloads), and the caller's file can see it.
 */
export async function newCalls(
  { commit, parent, sources }: Replayed,
  { git, index, files }: { git: Git; index: CodeIndex; files: IndexedFile[] },
): Promise<NewCall[]> {
  const helpers = (await index.chunksOf(files.filter(({ path }) => isSource(path)))).filter(isHelper);
  const byName = groupBy(withoutOverloads(helpers), ({ symbol }) => symbol);
  const nameOf = ({ file, fn, symbol }: Located) => `${file.path} ${fn?.container} ${symbol}`;
  const before = groupBy(
    helpers.filter(({ file }) => sources.includes(file.path)),
    nameOf,
  );

  const changed = (await changedFiles(git, parent, commit)).filter(({ path }) => isSource(path));
  const after = await index.view(changed.flatMap(({ path, after }) => (after ? { path, blob: after } : [])));
  const imports = await index.importsOf(after.files);
  const called = new Set<Located>();
  for (const caller of (await index.chunksOf(after.files)).filter(isHelper)) {
    const known = before.get(nameOf(caller))?.flatMap(({ fn }) => fn?.calls ?? []) ?? [];
    for (const name of caller.fn?.calls.filter((call) => !known.includes(call)) ?? []) {
      const [helper, namesake] = byName.get(name) ?? [];
      if (helper && !namesake && reach(caller.file, imports.get(caller.file.key) ?? [], helper)) called.add(helper);
    }
  }
  return [...called].map(({ file, symbol }) => ({
    file: file.path,
    symbol,
    isElsewhere: !sources.includes(file.path),
  }));
}
