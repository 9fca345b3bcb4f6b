// How often a right answer is among the first five results, for Burnish, its signals alone, and ripgrep.
// Usage: npm run bench:search -- SUITE [--split test|tune] [--embedder NAME]...
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import { WEIGHTS, type Weights } from '../../memory/search/search.ts';
import { termsOf } from '../../memory/terms.ts';
import { corpus, requireSuite } from '../duplicates/suite.ts';
import { memoryOf } from '../open-memory.ts';
import { printTable } from '../support.ts';

interface Answer {
  file: string;
  symbol?: string;
}
interface Query {
  split: string;
  query: string;
  answers: Answer[];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    split: { type: 'string', default: 'test' },
    embedder: { type: 'string', multiple: true, default: ['builtin'] },
  },
});
const { repo } = corpus(requireSuite(positionals[0]), 'dev.json');
const labelled: { queries: Query[] } = JSON.parse(readFileSync(new URL('queries.json', import.meta.url), 'utf8'));
const queries = labelled.queries.filter(({ split }) => split === values.split);

const NONE: Weights = { keywords: 0, description: 0, graph: 0 };
const rows = [await row('ripgrep, files ranked by the words that they hold', async (query) => ripgrep(query))];
for (const embedder of values.embedder) {
  const memory = await memoryOf(repo, { embedders: { search: embedder } });
  const search = (weights?: Weights) => (query: string) => memory.search({ tree: 'main', query, limit: 5, weights });
  const all = embedder === 'builtin' ? WEIGHTS.builtIn : WEIGHTS.model;
  if (embedder === 'builtin')
    rows.push(await row('keywords alone (BM25F, with synonyms)', search({ ...NONE, keywords: 1 })));
  rows.push(await row(`${embedder} vectors alone`, search({ ...NONE, description: 1 })));
  rows.push(await row(`Burnish, ${embedder}, without the symbol graph`, search({ ...all, graph: 0 })));
  rows.push(await row(`Burnish, ${embedder}`, search()));
}
printTable(['Search', `Right function in the first five, of ${queries.length}`, 'Right file'], rows);

async function row(name: string, search: (query: string) => Promise<Answer[]>): Promise<(string | number)[]> {
  let functions = 0;
  let files = 0;
  let namesFunctions = false;
  for (const { query, answers } of queries) {
    const results = await search(query);
    namesFunctions ||= results.some((result) => result.symbol);
    if (results.some((result) => answers.some(({ file, symbol }) => file === result.file && symbol === result.symbol)))
      functions++;
    if (results.some((result) => answers.some(({ file }) => file === result.file))) files++;
  }
  return [name, namesFunctions ? functions : '', files];
}

/** As generous a reading of grep as we could make: one search for each stemmed word, and rarer words count for more. */
function ripgrep(query: string): Answer[] {
  const filesWith = (...args: string[]) =>
    spawnSync(rgPath, [...args, 'src'], { cwd: repo, encoding: 'utf8' })
      .stdout.split('\n')
      .filter(Boolean)
      .sort();
  const total = filesWith('--files').length;
  const scores = new Map<string, number>();
  for (const term of new Set(termsOf(query))) {
    // Stemming turns a final y into i, which the text does not hold.
    const files = filesWith('--files-with-matches', '--ignore-case', '--fixed-strings', term.replace(/i$/, ''));
    for (const file of files) scores.set(file, (scores.get(file) ?? 0) + Math.log(total / files.length));
  }
  return [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 5)
    .map(([file]) => ({ file }));
}
