import { readRequest } from '../../../memory/search/locate/request.ts';
import { termsOf } from '../../../memory/terms.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import { namesOfFile } from '../../../workspace/test-files.ts';
import type { Base } from './bases.ts';
import { identifiersIn, type Passage } from './passages.ts';

/** The best match of the words counts 1. */
const WORTH = { wordsOfTests: 0.5, name: 1, owner: 0.4, quote: 1, file: 0.3, line: 1.5, callee: 0.6, unparsed: 0.5 };
/** What the best passages use is followed this often, from this many of them. */
const CALLS = { depth: 2, callers: 10 };
/** A run of this many words that a passage has too is a quote, such as of a message. It is looked for in the best passages. */
const QUOTES = { words: 4, most: 150, passages: 60 };
const CONSTRUCTOR = /^(__init__|constructor|new)$/;
const PATH = /([\w@./-]+\.\w+)(?:(?::|", line )(\d+))?/g;

/** The passages that a request and its tests bear on, by how much they are worth showing. */
export function scorePassages(base: Base, request: string, tests: string[]): Map<Passage, number> {
  const scores = new Map<Passage, number>();
  const add = (passage: Passage, worth: number) => scores.set(passage, (scores.get(passage) ?? 0) + worth);
  const wording = readRequest(request);
  const asked = new Map([...wording.terms].map(([term, { weight }]) => [term, weight]));
  const tested = new Map(tests.flatMap(termsOf).map((term) => [term, 1]));
  for (const [passage, share] of matchWords(base, asked)) add(passage, share);
  for (const [passage, share] of matchWords(base, tested)) add(passage, WORTH.wordsOfTests * share);

  for (const passage of quoted(bestFirst(scores), wording.text)) add(passage, WORTH.quote);

  const names = new Set([...wording.names, ...identifiersIn(tests.join('\n'))]);
  for (const [passage, share] of declaring(base, names)) add(passage, WORTH.name * share);
  for (const passage of base.passages) {
    if (names.has(passage.owner?.name ?? ''))
      add(passage, CONSTRUCTOR.test(passage.name ?? '') ? WORTH.name : WORTH.owner);
  }
  for (const [passage, worth] of mentioned(base, wording.text)) add(passage, worth);

  const followed = new Set<Passage>();
  for (let depth = 0; depth < CALLS.depth; depth++) {
    const callers = bestFirst(scores).filter(([passage]) => !followed.has(passage));
    const gains = new Map<Passage, number>();
    for (const [caller, score] of callers.slice(0, CALLS.callers)) {
      followed.add(caller);
      for (const [callee, share] of declaring(base, caller.identifiers, caller)) {
        gains.set(callee, Math.max(gains.get(callee) ?? 0, WORTH.callee * share * Math.min(score, 1)));
      }
    }
    for (const [callee, gain] of gains) add(callee, gain);
  }
  for (const [passage, score] of scores) {
    scores.set(passage, score * (languageOf(passage.path) ? 1 : WORTH.unparsed) * Math.sqrt(passage.density));
  }
  return scores;
}

/** Ties go by place, so that the order in which tasks are exported changes no prompt. */
export function bestFirst(scores: Map<Passage, number>): [Passage, number][] {
  return [...scores].sort(([a, x], [b, y]) => y - x || byPlace(a, b));
}

export function byPlace(a: Pick<Passage, 'path' | 'first'>, b: Pick<Passage, 'path' | 'first'>): number {
  if (a.path === b.path) return a.first - b.first;
  return a.path < b.path ? -1 : 1;
}

/** BM25, as a share of the best passage's. */
function matchWords({ passages, holding }: Base, weights: Map<string, number>): Map<Passage, number> {
  const scores = new Map<Passage, number>();
  let best = 0;
  for (const [term, weight] of weights) {
    const holders = holding.get(term) ?? new Set<Passage>();
    const worth = weight * Math.log1p(passages.size / holders.size);
    for (const passage of holders) {
      const score = (scores.get(passage) ?? 0) + worth * (passage.presence.get(term) ?? 0);
      scores.set(passage, score);
      best = Math.max(best, score);
    }
  }
  for (const [passage, score] of scores) scores.set(passage, score / best);
  return scores;
}

function quoted(ranked: [Passage, number][], request: string): Passage[] {
  const words = request.split(/\s+/).slice(0, QUOTES.most);
  const runs = words.slice(QUOTES.words - 1).map((_, i) => words.slice(i, i + QUOTES.words).join(' '));
  return ranked
    .slice(0, QUOTES.passages)
    .flatMap(([passage]) => (runs.some((run) => passage.text.includes(run)) ? passage : []));
}

/** Passages of one name share it, but a class means its own method. */
function* declaring({ named }: Base, names: Set<string>, user?: Passage): Iterable<[Passage, number]> {
  for (const name of names) {
    const declared = name === user?.name ? [] : [...(named.get(name) ?? [])];
    const isOwn = ({ path, owner }: Passage) => path === user?.path && owner?.name === user.owner?.name;
    for (const passage of declared) yield [passage, isOwn(passage) ? 1 : 1 / declared.length];
  }
}

/** The files that a text names, as in a stack trace, and the lines. */
function* mentioned({ files, passages }: Base, text: string): Iterable<[Passage, number]> {
  const worths = new Map<Passage, number>();
  for (const [, written = '', line] of text.matchAll(PATH)) {
    const path = namesOfFile(written).find((name) => files.has(name));
    for (const passage of files.get(path ?? '')?.passages.filter((own) => passages.has(own)) ?? []) {
      const worth = passage.first <= Number(line) && Number(line) <= passage.last ? WORTH.line : WORTH.file;
      worths.set(passage, Math.max(worths.get(passage) ?? 0, worth));
    }
  }
  yield* worths;
}
