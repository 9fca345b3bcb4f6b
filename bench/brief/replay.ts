import type { Memory } from '../../memory/memory.ts';
import { weighFiles } from '../../memory/search/locate/locate.ts';
import { openTree } from '../../memory/search/locate/tree.ts';
import type { SearchResult } from '../../memory/search/search.ts';
import type { Git } from '../../workspace/git/git.ts';
import { isSource, type Replayed } from './commits.ts';
import { newCalls } from './new-calls.ts';

const FIRST = 5;
const SEARCH_HITS = 50;
/** History is also cut short to each of these many commits, as in a shallow clone. */
export const KNOWN = [3, 10, 30, 100, 300, 1000];

export type Outcome = Awaited<ReturnType<typeof replay>>;

/** Asks with nothing but a commit's subject and its parent, and compares the answers with what the commit did. */
export async function replay(replayed: Replayed, { git, memory }: { git: Git; memory: Memory }) {
  const { parent: commit, subject: request, sources, changed } = replayed;
  const { index, history } = memory;
  const holdsAll = (found: { file: string }[]) => {
    const first = [...new Set(found.map(({ file }) => file))].slice(0, FIRST);
    return sources.every((source) => first.includes(source));
  };

  const answer = await memory.locate({ commit, request, limit: FIRST });
  const past = await history.pastOf(commit);
  const { files } = await index.viewOf(commit);
  const tree = openTree(index, files);
  const holdsAllKnowing = async (known: number) => {
    const { listed } = await weighFiles(tree, { commit, request, past: past.slice(0, known) });
    return holdsAll(listed.slice(0, FIRST).map(({ candidate }) => ({ file: files[candidate]?.path ?? '' })));
  };
  const byKnown: boolean[] = [];
  for (const known of KNOWN) byKnown.push(await holdsAllKnowing(known));

  const hits = await memory.search({ tree: commit, query: request, limit: SEARCH_HITS });
  const searched = await memory.search({ tree: commit, query: request, limit: FIRST, helpersOnly: true });
  const helpers = (await newCalls(replayed, { git, index, files })).map((called) => {
    const isAmong = (results: SearchResult[]) =>
      results.some(({ file, symbol }) => file === called.file && symbol === called.symbol);
    return {
      isElsewhere: called.isElsewhere,
      before: isAmong(searched),
      firstFive: isAmong(answer.helpers.slice(0, FIRST)),
      after: isAmong(answer.helpers),
    };
  });

  const isMissed = async (left: string) => {
    const others = changed.filter((file) => file !== left);
    return (await history.companions(commit, others)).some(({ file }) => file === left);
  };
  return {
    sources: sources.length,
    known: past.length,
    search: holdsAll(hits),
    searchOfSources: holdsAll(hits.filter(({ file }) => isSource(file))),
    off: await holdsAllKnowing(0),
    on: holdsAll(answer.files),
    byKnown,
    helpers,
    /** The commit is taken to be whole, so any companion that it lacks is a false alarm. */
    hasFalseAlarm: (await history.companions(commit, changed)).length > 0,
    hasCompanion: (await Promise.all(changed.map(isMissed))).includes(true),
  };
}
