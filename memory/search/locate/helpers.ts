import path from 'node:path';
import { groupBy } from '../../../config/group-by.ts';
import { type IndexedFile, identityOf, type Located } from '../../index/located.ts';
import { isHelper } from '../search.ts';
import { reach, seesModule } from '../symbol-graph.ts';
import { matchingFunctions } from './matching-functions.ts';
import type { Wording } from './request.ts';
import { type Ranked, relative, type Signals, signalOf } from './signals.ts';
import type { Tree } from './tree.ts';
import type { HelperSignal } from './weights.ts';

const LEADERS = 5;
/** Beside those that match in words, the functions of the likeliest files are read, and of those that the leaders import. */
const MOST_FILES = { ranked: 20, imported: 60 };

/** The functions that a request's code might call, and the evidence for each. */
export async function helperSignals(tree: Tree, wording: Wording, ranked: Ranked[]) {
  const { index } = tree;
  const canHelp = (file: number) => tree.roles[file] === 'source' && (tree.files[file]?.functionCount ?? 0) > 0;
  const sources = tree.files.filter((_, file) => canHelp(file));
  const likely = ranked
    .filter(({ candidate }) => canHelp(candidate))
    .slice(0, MOST_FILES.ranked)
    .flatMap(({ candidate, chance }) => (tree.files[candidate] ? { file: tree.files[candidate], chance } : []));
  const imports = await index.importsOf(likely.map(({ file }) => file));
  const leaders = likely
    .slice(0, LEADERS)
    .map((leader) => ({ ...leader, imports: imports.get(leader.file.key) ?? [] }));

  const matches = await matchingFunctions(tree, wording, sources);
  const imported = new Set(leaders.flatMap((leader) => importedBy(leader, sources)));
  const read = new Set([
    ...likely.map(({ file }) => file),
    ...[...imported].slice(0, MOST_FILES.imported),
    ...matches.files,
  ]);
  const functions = (await index.chunksOf([...read])).filter(isHelper);

  const candidates = withoutOverloads(functions, (helper) => matches.scores.get(identityOf(helper)) ?? 0);

  // Calls are known by name alone, so those of a name that many functions have say little of any.
  const namesakes = groupBy(candidates, ({ symbol }) => symbol);
  const surenessOf = ({ symbol }: Located) => (namesakes.get(symbol)?.length ?? 1) ** -2;
  const calls = functions.flatMap(({ file, fn }) => (fn?.calls ?? []).map((name) => ({ name, file })));
  const callsTo = groupBy(calls, ({ name }) => name);
  const callersOf = ({ symbol }: Located) => callsTo.get(symbol)?.map(({ file }) => file) ?? [];
  const overLeaders = (valueFor: (helper: Located, leader: IndexedFile) => number) =>
    signalOf(candidates, (helper) => {
      const seeing = leaders.filter(({ file, imports }) => reach(file, imports, helper));
      return (
        surenessOf(helper) *
        Math.sqrt(seeing.reduce((sum, { file, chance }) => sum + chance * valueFor(helper, file), 0))
      );
    });

  const signals: Signals<HelperSignal> = {
    matches: {
      values: relative(signalOf(candidates, (helper) => matches.scores.get(identityOf(helper)) ?? 0).values),
      why: () => 'matches the request',
    },
    named: signalOf(candidates, ({ symbol }) => wording.names.includes(symbol)),
    inLikelyFile: signalOf(candidates, (helper) =>
      Math.sqrt(likely.find(({ file }) => file === helper.file)?.chance ?? 0),
    ),
    inReach: overLeaders(() => 1),
    calledThere: {
      ...overLeaders((helper, leader) => Math.log1p(callersOf(helper).filter((file) => file === leader).length)),
      why: () => 'a likely file calls it',
    },
    calledNearby: signalOf(
      candidates,
      (helper) => (surenessOf(helper) * Math.log1p(new Set(callersOf(helper)).size)) / 2,
    ),
    isMethod: signalOf(candidates, ({ fn }) => fn?.container !== undefined),
    isExported: signalOf(candidates, ({ fn }) => fn?.exported ?? false),
    length: signalOf(candidates, ({ startLine, endLine }) => Math.log1p(endLine - startLine) / 3),
  };
  return { candidates, signals };
}

/** Of the functions with one name in one class or file, the best. */
export function withoutOverloads(functions: Located[], scoreOf: (helper: Located) => number = () => 0): Located[] {
  const overloads = groupBy(functions, ({ file, fn, symbol }) => `${file.path} ${fn?.container} ${symbol}`);
  return [...overloads.values()].map((own) => own.reduce((a, b) => (scoreOf(b) > scoreOf(a) ? b : a)));
}

/** The nearest first, since many folders may have a module of one name. */
function importedBy({ file, imports }: { file: IndexedFile; imports: string[] }, sources: IndexedFile[]) {
  const folders = path.posix.dirname(file.path).split('/');
  const nearness = (other: IndexedFile) => other.path.split('/').findIndex((name, i) => name !== folders[i]);
  return sources.filter(seesModule(file, imports)).sort((a, b) => nearness(b) - nearness(a));
}
