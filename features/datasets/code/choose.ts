import { groupBy } from '../../../config/group-by.ts';
import type { Chosen, Need, ShownFile } from '../../../rewards/datasets/examples/example.ts';
import { excerptsOf } from '../../../rewards/datasets/examples/reconstruct.ts';
import { estimateTokens } from '../../../rewards/datasets/tokens.ts';
import { isSameFile, isTestFile } from '../../../workspace/test-files.ts';
import type { Base } from './bases.ts';
import type { Passage } from './passages.ts';
import { bestFirst, byPlace, scorePassages } from './rank.ts';

/** A passage with less of the best one's score is not worth its tokens. */
const LEAST_SHARE = 0.08;
/** Where the code has no more tokens than this, all of it is worth showing. */
const SMALL_PROJECT = 2000;
const FAILING_TESTS = { read: 8, shown: 3, shareOfTokens: 0.3 };
const MOST_TOKENS_OF_IMPORTS = 400;
/** For the numbers of an excerpt's lines, and its fences. */
const TOKENS_OF_FRAME = 24;

type Span = Pick<Passage, 'path' | 'first' | 'last'>;

/** As much of the likeliest code as fits. Nothing here knows the answer. */
export function chooseCode(base: Base, { request, tests, failing, tokens, answers }: Need): Chosen {
  let left = tokens;
  const costOf = (passage: Pick<Passage, 'path' | 'tokens'>) =>
    passage.tokens + estimateTokens(passage.path) + TOKENS_OF_FRAME;
  function take(spans: Set<Span>, passage: Span & Pick<Passage, 'tokens' | 'text'>, reserve = 0): boolean {
    if (spans.has(passage)) return true;
    if (costOf(passage) > left - reserve || answers?.among(passage.text.split('\n')).size) return false;
    left -= costOf(passage);
    spans.add(passage);
    return true;
  }

  const red = failingTests(base, failing);
  const [shownTests, shown] = [new Set<Span>(), new Set<Span>()];
  for (const test of red.slice(0, FAILING_TESTS.shown))
    take(shownTests, test, tokens * (1 - FAILING_TESTS.shareOfTokens));

  const ranked = bestFirst(scorePassages(base, request, [...tests, ...red.map(({ text }) => text)]));
  const least = LEAST_SHARE * (ranked[0]?.[1] ?? 0);
  const isHeaded = (path: string, line: number) =>
    [...shown].some((span) => span.path === path && span.first <= line && line <= span.last);
  for (const [passage] of ranked.filter(([, score]) => score >= least)) {
    const isFirst = shown.size === 0;
    if (!take(shown, passage)) continue;
    const { path, owner } = passage;
    const text = owner && !isHeaded(path, owner.line) && base.files.get(path)?.lines[owner.line - 1];
    if (text) take(shown, { path, text, first: owner.line, last: owner.line, tokens: estimateTokens(text) + 1 });
    if (isFirst) for (const head of importsOf(base, path)) take(shown, head);
  }
  if (isSmall(base)) for (const passage of [...base.passages].sort(byPlace)) take(shown, passage);
  return { files: toFiles(base, shown), failing: toFiles(base, shownTests) };
}

/** Names are as `FILE > SUITE > TITLE[CASE]`, where a runner may leave out the file. */
function failingTests({ files }: Base, names: string[]): Passage[] {
  const found = new Set<Passage>();
  const paths = names.length > 0 ? [...files.keys()].filter(isTestFile).sort() : [];
  for (const name of new Set(names.map((whole) => whole.replace(/\[.*\]$/s, '')))) {
    if (found.size === FAILING_TESTS.read) break;
    const [file = '', ...parts] = name.split(/ > |::/);
    const named = paths.filter((path) => isSameFile(path, file));
    const title = (parts.at(-1) ?? file).replace(/^(Test\w+)\/.*/, '$1');
    const passages = (named.length > 0 ? named : paths).flatMap((path) => files.get(path)?.passages ?? []);
    const declaring = passages.filter((passage) => passage.name === title);
    const test =
      declaring.find(({ owner }) => parts.includes(owner?.name ?? '')) ??
      declaring[0] ??
      passages.find(({ text }) => ['"', "'", '`'].some((quote) => text.includes(quote + title + quote)));
    if (test) found.add(test);
  }
  return [...found];
}

/** What stands before a file's first declaration, if that is short. */
function importsOf({ files }: Base, path: string): Passage[] {
  const passages = files.get(path)?.passages ?? [];
  const head = passages.slice(
    0,
    Math.max(
      0,
      passages.findIndex(({ name }) => name && name !== '__all__'),
    ),
  );
  return head.reduce((sum, { tokens }) => sum + tokens, 0) <= MOST_TOKENS_OF_IMPORTS ? head : [];
}

function isSmall({ passages }: Base): boolean {
  let total = 0;
  for (const { tokens } of passages) {
    total += tokens;
    if (total > SMALL_PROJECT) return false;
  }
  return true;
}

/** In the order of their places, with neighbours joined. */
function toFiles({ files }: Base, spans: Set<Span>): ShownFile[] {
  return [...groupBy([...spans].sort(byPlace), ({ path }) => path)].flatMap(([path, own]) =>
    excerptsOf(path, files.get(path)?.lines ?? [], own),
  );
}
