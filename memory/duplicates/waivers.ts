import { listFiles } from '../../workspace/git/trees.ts';
import { globMatcher } from '../../workspace/globs.ts';
import type { Located } from '../index/located.ts';
import type { ChangeSpec, Scope } from './change.ts';
import type { Embedded } from './lineage.ts';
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

  const nameOf = ({ file, symbol, fn }: Located) => JSON.stringify([file.path, fn?.container, symbol]);
  const waivedAtTrusted = new Set(atTrusted.filter(({ fn }) => fn?.waiver).map(nameOf));

  const reasonFor = (copy: Embedded): string | undefined => {
    const glob = globs.find(({ matches }) => matches(copy.file.path))?.glob;
    if (glob) return `duplicates.allow has ${glob}`;
    return !trusted || waivedAtTrusted.has(nameOf(copy)) ? copy.fn.waiver : undefined;
  };

  const waivers = new Map<Pair, string>();
  for (const pair of pairs) {
    const reason = reasonFor(pair.copy) ?? (pair.isMutual ? reasonFor(pair.original) : undefined);
    if (reason) waivers.set(pair, reason);
  }
  return waivers;
}
