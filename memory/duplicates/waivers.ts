import { listFiles } from '../../workspace/git/trees.ts';
import { globMatcher } from '../../workspace/globs.ts';
import type { ChangeSpec, Scope } from './change.ts';
import type { Pair } from './pairs.ts';

/** Why each of `pairs` is accepted, if it is: by a glob in the settings, or by the comment on the copy. */
export async function findWaivers(
  pairs: Pair[],
  { trusted }: ChangeSpec,
  { git, index, allow }: Scope & { allow: string[] },
): Promise<Map<Pair, string>> {
  const globs = allow.map((glob) => ({ glob, matches: globMatcher(glob) }));
  const commented = new Set(pairs.filter(({ copy }) => copy.fn.waiver).map(({ copy }) => copy.file.path));
  const trustedFiles =
    trusted && commented.size > 0 ? (await listFiles(git, trusted)).filter(({ path }) => commented.has(path)) : [];
  const atTrusted = trustedFiles.length > 0 ? await index.chunksOf((await index.view(trustedFiles)).files) : [];

  const waivers = new Map<Pair, string>();
  for (const pair of pairs) {
    const { file, symbol, fn } = pair.copy;
    const glob = globs.find(({ matches }) => matches(file.path))?.glob;
    const isTrusted =
      !trusted ||
      atTrusted.some(
        (old) =>
          old.file.path === file.path && old.symbol === symbol && old.fn?.container === fn.container && old.fn?.waiver,
      );
    if (glob) waivers.set(pair, `duplicates.allow has ${glob}`);
    else if (fn.waiver && isTrusted) waivers.set(pair, fn.waiver);
  }
  return waivers;
}
