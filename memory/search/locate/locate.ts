import { companionsOf } from '../../history/companions.ts';
import type { History, Precedent } from '../../history/history.ts';
import type { PastCommit } from '../../history/past.ts';
import type { CodeIndex } from '../../index/code-index.ts';
import { type SearchResult, toResults } from '../search.ts';
import { symbolGraph } from '../symbol-graph.ts';
import { codeSignals } from './code-signals.ts';
import { helperSignals } from './helpers.ts';
import { activitySignals, type Change, precedentSignals, toChanges, withLeaders } from './history-signals.ts';
import { type Alike, compareWithPast, freshness } from './likeness.ts';
import { pathSignals } from './path-signals.ts';
import { isGeneric, readRequest, type Wording } from './request.ts';
import { explain, type Ranked, rank, type Signals, signalOf } from './signals.ts';
import { openTree, type Tree } from './tree.ts';
import { FILE_WEIGHTS, type FileSignal, HELPER_WEIGHTS } from './weights.ts';

export interface Inquiry {
  /** A full hash. */
  commit: string;
  request: string;
  /** The most files. */
  limit: number;
  /** False leaves history out. */
  history?: boolean;
}

/** Each list has its best first. */
export interface Whereabouts {
  files: { file: string; why: string }[];
  precedents: Precedent[];
  helpers: SearchResult[];
}

/** The first places go to source. Any other file needs this chance to take one, or less if its kind is asked for. */
const FIRST_PLACES = { count: 5, chance: 0.1, chanceIfAsked: 0.02 };
/** A file that is this many times as likely as the next brings along the source files that nearly always change with it. */
const CLEAR_LEAD = 2;
const PRECEDENTS = 3;
const LEAST_SIMILARITY = 0.1;
const HELPERS = 8;
/** A helper that does what is asked is what keeps a duplicate from being written, even if nothing calls it yet. */
const BEST_MATCHES = 2;
/** With this many commits known, a file's size counts half as much as it does with none. */
const YOUNG_HISTORY = 50;

/** Where a request will probably be carried out, what was done like it before, and what its code could call. */
export async function locate(
  { commit, request, limit, history: usesHistory = true }: Inquiry,
  { index, history }: { index: CodeIndex; history: History },
): Promise<Whereabouts> {
  const [past, view] = await Promise.all([usesHistory ? history.pastOf(commit) : [], index.viewOf(commit)]);
  const tree = openTree(index, view.files);
  const { wording, signals, ranked, listed, similar } = await weighFiles(tree, { commit, request, past });
  return {
    files: listed.slice(0, limit).map(({ candidate }) => ({
      file: tree.files[candidate]?.path ?? '',
      why: explain(signals, FILE_WEIGHTS, candidate),
    })),
    precedents: history.show(similar, PRECEDENTS),
    helpers: await chooseHelpers(tree, await helperSignals(tree, wording, ranked)),
  };
}

export async function weighFiles(tree: Tree, asked: { commit: string; request: string; past: PastCommit[] }) {
  const { commit, request, past } = asked;
  const wording = readRequest(request);
  const likeness = compareWithPast(past, wording);
  const changes = toChanges(tree, past);
  const size = signalOf(tree.files, ({ chunkCount }) => Math.log1p(chunkCount) / 3);
  const signals: Signals<FileSignal> = {
    ...(await codeSignals(tree, wording, likeness.tellingOf)),
    ...pathSignals(tree, wording),
    ...activitySignals(tree, changes, { tip: commit, vagueness: wording.vagueness }),
    ...precedentSignals(tree, changes, wording, likeness),
    size,
    sizeIfYoung: { values: size.values.map((value) => value / (1 + past.length / YOUNG_HISTORY)) },
  };
  signals.withLeaders = withLeaders(tree, changes, rank(signals, FILE_WEIGHTS));
  const ranked = rank(signals, FILE_WEIGHTS);
  const similar = bestPrecedents(likeness.alike, changes, ranked).flatMap((age) => past[age] ?? []);
  return { wording, signals, ranked, listed: sourceFirst(tree, wording, withCompanions(tree, past, ranked)), similar };
}

function withCompanions({ files, isSource }: Tree, past: PastCommit[], ranked: Ranked[]): Ranked[] {
  const [leader, next] = ranked;
  if (!leader || !next || leader.chance < CLEAR_LEAD * next.chance) return ranked;
  const pathOf = ({ candidate }: Ranked) => files[candidate]?.path ?? '';
  const companions = new Set(companionsOf(past, [pathOf(leader)]).map(({ file }) => file));
  const brought = ranked.filter((file) => isSource(file.candidate) && companions.has(pathOf(file)));
  return [...new Set([leader, ...brought, ...ranked])];
}

function sourceFirst({ roles, isSource }: Tree, wording: Wording, ranked: Ranked[]): Ranked[] {
  const asked = { source: true, test: wording.isAboutTests, docs: wording.isAboutDocs, other: false };
  const deserves = ({ candidate, chance }: Ranked) =>
    isSource(candidate) ||
    chance >= (asked[roles[candidate] ?? 'other'] ? FIRST_PLACES.chanceIfAsked : FIRST_PLACES.chance);
  const first = ranked.filter(deserves).slice(0, FIRST_PLACES.count);
  return [...first, ...ranked.filter((file) => !first.includes(file))];
}

/** Of two commits with like words, the better precedent is the one that worked where this request will. */
function bestPrecedents(alike: Alike[], changes: Change[], ranked: Ranked[]): number[] {
  const chances = new Map(ranked.slice(0, 100).map(({ candidate, chance }) => [candidate, chance]));
  return alike
    .filter(({ similarity, shared }) => similarity >= LEAST_SIMILARITY && shared.some(([term]) => !isGeneric(term)))
    .map(({ age, similarity }) => {
      const { files = [], focus = 0 } = changes[age] ?? {};
      const overlap = focus * files.reduce((sum, file) => sum + (chances.get(file) ?? 0), 0);
      return { age, score: files.length > 0 ? similarity * (1 + overlap) * freshness(age) ** 0.2 : 0 };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ age }) => age);
}

async function chooseHelpers(tree: Tree, { candidates, signals }: Awaited<ReturnType<typeof helperSignals>>) {
  const ranked = rank(signals, HELPER_WEIGHTS);
  const matchOf = ({ candidate }: Ranked) => signals.matches?.values[candidate] ?? 0;
  const bestMatches = ranked.filter(matchOf).sort((a, b) => matchOf(b) - matchOf(a));
  const hits = [...new Set([...bestMatches.slice(0, BEST_MATCHES), ...ranked])]
    .slice(0, HELPERS)
    .flatMap(({ candidate, chance }) => (candidates[candidate] ? { chunk: candidates[candidate], score: chance } : []));
  const chunks = hits.map(({ chunk }) => chunk);
  return toResults(tree.index, hits, await symbolGraph(tree.index, chunks, tree.files));
}
