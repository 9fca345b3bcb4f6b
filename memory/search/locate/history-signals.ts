import { plural } from '../../../config/words.ts';
import { LARGEST_TELLING_COMMIT } from '../../history/companions.ts';
import type { PastCommit } from '../../history/past.ts';
import { freshness, type Likeness } from './likeness.ts';
import { quote, scopeOf, type Wording } from './request.ts';
import { add, type Ranked, relative, type Signal, type Signals } from './signals.ts';
import type { Tree } from './tree.ts';
import type { FileSignal } from './weights.ts';

/** A past commit, with its files by their numbers in the tree. */
export interface Change extends Pick<PastCommit, 'commit' | 'subject' | 'size'> {
  age: number;
  files: number[];
  sources: number[];
  /** What it says of each of its files: less, the more it changed. */
  focus: number;
}

const LATEST = 20;
const SAME_TICKET_WITHIN = 300;
const LEADERS = 5;

export function toChanges(tree: Tree, past: PastCommit[]): Change[] {
  const numbers = new Map(past.length > 0 ? tree.files.map(({ path }, file) => [path, file]) : []);
  return past.map(({ commit, subject, size, files: paths }, age) => {
    const files = paths.map((path) => numbers.get(path)).filter((file) => file !== undefined);
    const sources = files.filter(tree.isSource);
    return { commit, subject, size, age, files, sources, focus: Math.max(1, sources.length, size / 3) ** -0.5 };
  });
}

/** What past commits say of where work goes, whatever the request. `tip` is the commit that is asked about. */
export function activitySignals(tree: Tree, changes: Change[], { tip, vagueness }: { tip: string; vagueness: number }) {
  const [latest] = changes;
  // After a merge or a squashed pull request, the next commit is seldom more of the same.
  const isUnderWay = latest?.commit === tip && !/\(#\d+\)$/.test(latest.subject);
  const lately = changes.slice(0, LATEST);
  const ofCode = lately.filter(({ sources }) => sources.length > 0);
  const timesIn = (list: Change[], file: number) => list.filter(({ files }) => files.includes(file)).length;
  const recently = (file: number) =>
    latest?.files.includes(file)
      ? 'changed by the latest commit'
      : `changed by ${timesIn(lately, file)} of the last ${plural(lately.length, 'commit')}`;

  const youth = new Float32Array(tree.files.length);
  for (const { age, files } of changes) {
    for (const file of files) youth[file] = 1 - Math.log1p(age) / Math.log1p(changes.length);
  }
  const churn = votes(tree, changes, ({ sources, age }) => 1 / Math.max(sources.length, 1) ** 1.5 / (1 + age / 100));
  return {
    underWay: {
      values: votes(tree, isUnderWay ? lately : [], ({ focus, age }) => focus * 0.5 ** age).map(Math.sqrt),
      why: recently,
    },
    latestIfVague: {
      values: votes(tree, ofCode, ({ focus }, i) => focus * 0.6 ** i * vagueness ** 2).map(Math.sqrt),
      why: recently,
    },
    churn: {
      values: churn.map((value) => Math.log1p(10 * value) / 3),
      why: (file) => `changed by ${timesIn(changes, file)} of ${plural(changes.length, 'commit')}`,
    },
    youth: { values: youth },
  } satisfies Signals<FileSignal>;
}

/** What the commits that resemble the request changed. */
export function precedentSignals(tree: Tree, changes: Change[], wording: Wording, likeness: Likeness) {
  const similarities = new Map(likeness.alike.map(({ age, similarity }) => [age, similarity]));
  const similarityOf = ({ age }: Change) => similarities.get(age) ?? 0;
  const similar = changes.filter(similarityOf).sort((a, b) => similarityOf(b) - similarityOf(a));
  const inScope = wording.scope ? changes.filter(({ subject }) => scopeOf(subject) === wording.scope) : [];
  const tickets = new Set(ticketsIn(wording.text));
  const sameTicket = changes
    .slice(0, tickets.size > 0 ? SAME_TICKET_WITHIN : 0)
    .filter(({ subject }) => ticketsIn(subject).some((ticket) => tickets.has(ticket)));
  const firstWith = (list: Change[], file: number) =>
    list.find(({ files }) => files.includes(file))?.commit.slice(0, 7);

  return {
    similarCommits: {
      values: shares(tree, similar, (change) => similarityOf(change) ** 4, 0.01),
      why: (file) => `changed by the similar commit ${firstWith(similar, file)}`,
    },
    sameScope: {
      values: shares(tree, inScope, () => 1, 1),
      why: () => `changed by earlier "${wording.scope}" commits`,
    },
    sameTicket: {
      values: votes(tree, sameTicket, () => 1).map(Math.sign),
      why: (file) => `changed by ${firstWith(sameTicket, file)}, for the same ticket`,
    },
    ...vocabularySignals(tree, changes, wording, likeness),
  } satisfies Signals<FileSignal>;
}

/** Takes the messages of a file's commits as a description of it, in the words that people use. */
function vocabularySignals(tree: Tree, changes: Change[], wording: Wording, { alike, tellingOf }: Likeness) {
  const uses = new Map([...wording.terms.keys()].map((term) => [term, { all: 0, byFile: new Map<number, number>() }]));
  for (const { age, shared } of alike) {
    const { files = [], focus = 0 } = changes[age] ?? {};
    for (const [term, strength] of shared) {
      const use = uses.get(term);
      if (!use || files.length === 0) continue;
      const weight = strength * freshness(age);
      use.all += weight;
      for (const file of files) use.byFile.set(file, (use.byFile.get(file) ?? 0) + weight * focus);
    }
  }

  const busyness = votes(tree, changes, ({ focus, age }) => focus * freshness(age));
  const [words, surest] = [new Float32Array(busyness.length), new Float32Array(busyness.length)];
  const worthOf = (term: string, file: number) => {
    const count = uses.get(term)?.byFile.get(file) ?? 0;
    const saturation = 0.5 + 0.02 * (busyness[file] ?? 0);
    return ((wording.terms.get(term)?.place ?? 0) * tellingOf(term) * count) / (count + saturation);
  };
  for (const [term, { all, byFile }] of uses) {
    for (const [file, count] of byFile) {
      add(words, file, worthOf(term, file));
      surest[file] = Math.max(surest[file] ?? 0, count / (all + 1));
    }
  }
  const why = (file: number) => {
    const terms = [...uses.keys()].filter((term) => worthOf(term, file) > 0);
    terms.sort((a, b) => worthOf(b, file) - worthOf(a, file));
    return `its past commits speak of ${quote(wording, terms)}`;
  };
  return { pastWords: { values: relative(words, tree.isSource), why }, surestWord: { values: surest, why } };
}

/** How often each source file has changed together with those that lead so far. Tests and changelogs always do. */
export function withLeaders(tree: Tree, changes: Change[], ranked: Ranked[]): Signal {
  const leaders = ranked.filter(({ candidate }) => tree.isSource(candidate)).slice(0, LEADERS);
  const chances = leaders.reduce((sum, { chance }) => sum + chance, 0);
  const ties = leaders.map(({ candidate, chance }) => {
    const own = changes.filter(({ size, files }) => size <= LARGEST_TELLING_COMMIT && files.includes(candidate));
    const total = own.reduce((sum, { age }) => sum + freshness(age), 1);
    const together = votes(tree, own, ({ age }) => ((chance / chances) * freshness(age)) / total);
    together[candidate] = 0;
    return { path: tree.files[candidate]?.path, together };
  });
  const values = new Float32Array(tree.files.length);
  for (const { together } of ties)
    together.forEach((value, file) => void add(values, file, tree.isSource(file) ? value : 0));
  const closest = (file: number) => ties.toSorted((a, b) => (b.together[file] ?? 0) - (a.together[file] ?? 0))[0];
  return { values: values.map(Math.sqrt), why: (file) => `has changed together with ${closest(file)?.path}` };
}

/** For each file, the sum of the weights of the commits that changed it. */
function votes(tree: Tree, changes: Change[], weightOf: (change: Change, i: number) => number): Float32Array {
  const sums = new Float32Array(tree.files.length);
  changes.forEach((change, i) => {
    const weight = weightOf(change, i);
    for (const file of change.files) add(sums, file, weight);
  });
  return sums;
}

/** Each file's share of some commits' votes. `doubt` is a vote for none, so that a few weak commits decide little. */
function shares(tree: Tree, changes: Change[], weightOf: (change: Change) => number, doubt: number): Float32Array {
  const voteOf = (change: Change) => (change.files.length > 0 ? weightOf(change) * freshness(change.age) : 0);
  const total = changes.reduce((sum, change) => sum + voteOf(change), doubt);
  return votes(tree, changes, (change) => (change.focus * voteOf(change)) / total).map(Math.sqrt);
}

function ticketsIn(text: string): string[] {
  return text.match(/#\d+|\b[A-Z]{2,10}-\d{2,}\b/g) ?? [];
}
