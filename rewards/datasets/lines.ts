import { setImmediate as letOthersRun } from 'node:timers/promises';
import { REDACTED } from '../../config/secrets/scrub.ts';
import type { RunRecord } from '../../store/tables/datasets/records.ts';
import { collect } from './examples/collect.ts';
import type { Corpus, Drop, Example } from './examples/example.ts';
import { provesNothing } from './examples/rank.ts';
import { taskPages } from './examples/task-view.ts';
import { textOf } from './examples/turns.ts';
import { cleaned, toCsvHeader, toCsvLine, toJsonLine } from './formats/encode.ts';
import { FORMATS } from './formats/formats.ts';
import { REWARD_COLUMNS } from './formats/rewards.ts';
import { type Answers, concealed } from './held-out/answers.ts';
import { heldOutIn } from './held-out/held-out.ts';
import { type Partition, partitionsOf } from './partitions.ts';
import { scoredPages } from './scored/commits.ts';
import { screen } from './screen.ts';
import {
  guardsAnswers,
  isSelected,
  type Selection,
  splitOf,
  takesCommits,
  takesRuns,
  takesTasks,
} from './selection.ts';
import { estimateTokens, tokensOf } from './tokens.ts';
import { countRow, type ExportTotals } from './totals.ts';

/** A stretch of a repository's own runs by their `seq`, or all that is not such a run. */
export type Part = { after: number; through: number } | 'rest';

export interface Export {
  corpora: Corpus[];
  selection: Selection;
  /** Filled in as the lines are read. */
  totals: ExportTotals;
  /** By default, the whole. */
  part?: Part;
  signal?: AbortSignal;
}

const RUNS_AT_ONCE = 200;
const LONGEST_TURN_MS = 10;

export async function* linesOf(dataset: Export): AsyncGenerator<string> {
  if (dataset.selection.csv) yield toCsvHeader(REWARD_COLUMNS);
  for await (const [example, corpus] of examplesOf(dataset)) yield lineOf(example, corpus, dataset.selection);
}

/** A dataset, row by row. Only a page of runs is in memory at a time, and the event loop keeps turning. */
export async function* examplesOf(dataset: Export): AsyncGenerator<[Example, Corpus]> {
  const { selection, totals, signal } = dataset;
  let lastPause = performance.now();
  let lastRun: string | undefined;

  for await (const [partition, page] of pagesOf(dataset)) {
    signal?.throwIfAborted();
    totals[partition.holds] += page.length;
    const { origin, holds } = partition;
    for await (const found of examplesIn(partition, page, selection)) {
      if (performance.now() - lastPause > LONGEST_TURN_MS) {
        await letOthersRun();
        signal?.throwIfAborted();
        lastPause = performance.now();
      }
      if (found === 'filtered') totals.filtered += 1;
      else if (typeof found === 'string') totals.drops[found] = (totals.drops[found] ?? 0) + 1;
      else {
        countRow(totals, found);
        totals.trimmed += Number(found.isTrimmed);
        totals.runsWithRows += Number(holds === 'runs' && found.run.id !== lastRun);
        lastRun = found.run.id;
        yield [found, origin];
      }
    }
  }
}

async function* examplesIn(partition: Partition, page: RunRecord[], request: Selection) {
  const { corpus, origin, annotate } = partition;
  const selection = { ...request, allowLeaks: request.allowLeaks ?? origin.allowLeaks };
  const screened = await screen(partition, page.map(annotate), selection);
  yield* screened.filter((run) => typeof run === 'string');
  const runs = screened.filter((run) => typeof run !== 'string');
  if (runs.length === 0) return;

  const answers = guardsAnswers(selection) ? await (await heldOutIn(origin)).answers() : undefined;
  for await (const found of collect(corpus, runs, { ...selection, answers })) {
    if (typeof found === 'string') yield found;
    else yield isSelected(found, selection) ? finished(found, corpus, { ...selection, answers }) : 'filtered';
  }
}

async function* pagesOf(dataset: Export): AsyncIterable<[Partition, RunRecord[]]> {
  const { corpora, selection, part } = dataset;
  for await (const partition of partitionsOf(corpora)) {
    const { corpus, origin, holds } = partition;
    const isOwn = holds === 'runs' && corpus === origin;
    if (part && isOwn === (part === 'rest')) continue;
    if (holds === 'tasks' && takesTasks(selection)) {
      const suite = await taskPages(origin, selection, RUNS_AT_ONCE);
      for (const page of suite.pages) yield [{ ...partition, corpus: suite.corpus }, page];
    } else if (holds === 'commits' && takesCommits(selection)) {
      yield* inSplit(partition, scoredPages(corpus, selection, RUNS_AT_ONCE), selection);
    } else if (holds === 'runs' && takesRuns(selection) && (isOwn || FORMATS[selection.format].holds !== 'tasks')) {
      yield* inSplit(partition, runPages(corpus, dataset), selection);
    }
  }
}

/** Each page costs several git processes, so a small split fills its pages first. */
async function* inSplit(
  partition: Partition,
  pages: AsyncIterable<RunRecord[]>,
  { split, testShare = partition.corpus.testShare }: Selection,
): AsyncIterable<[Partition, RunRecord[]]> {
  let page: RunRecord[] = [];
  for await (const runs of pages) {
    page.push(...runs.filter((run) => !split || splitOf(run.prompt, testShare) === split));
    if (page.length >= RUNS_AT_ONCE / 2) {
      yield [partition, page];
      page = [];
    }
    await letOthersRun();
  }
  yield [partition, page];
}

async function* runPages(corpus: Corpus, { selection: { since, until }, part }: Export): AsyncIterable<RunRecord[]> {
  const stretch = part === 'rest' ? undefined : part;
  const query = { repositoryId: corpus.repository.id, since, until, through: stretch?.through, limit: RUNS_AT_ONCE };
  for (let after: number | undefined = stretch?.after ?? 0; after !== undefined; ) {
    const runs: RunRecord[] = await corpus.datasets.records({ ...query, after });
    yield runs;
    after = runs.at(-1)?.seq;
  }
}

/** Within the budget, with no secret and no held-out answer. */
function finished(
  found: Example,
  { scrub }: Corpus,
  { format, maxTokens, answers: heldOut }: Selection & { answers?: Answers },
) {
  if (FORMATS[format].holds === 'good' && !found.label) return 'not-good' satisfies Drop;
  const { source, label, attempt } = found;
  const isGoodWork = (source === 'attempt' || source === 'commit') && label;
  if (isGoodWork && attempt && provesNothing(attempt)) return 'unproven' satisfies Drop;
  if (found.isExcluded) return 'excluded' satisfies Drop;
  const fitting = maxTokens === undefined ? found : fitted(found, maxTokens);
  if (!fitting) return 'too-long' satisfies Drop;
  const { tools } = fitting;
  const [prompt, answers] = [fitting.prompt, fitting.answers].map((turns) =>
    heldOut ? concealed(turns, heldOut) : turns,
  );
  if (!prompt || !answers) return 'leak' satisfies Drop;
  const example = { ...fitting, ...cleaned({ prompt, tools, answers }, scrub), isTrimmed: fitting !== found };
  const written = [...example.prompt, ...example.answers].filter(({ role }) => role === 'assistant');
  return written.some((turn) => textOf(turn).includes(REDACTED)) ? ('masked' satisfies Drop) : example;
}

function lineOf(example: Example, { repository, scrub }: Corpus, { format, view, csv }: Selection): string {
  const row = FORMATS[format].rowOf(example, { repo: repository.root, view });
  if (format !== 'rewards') return toJsonLine(row);
  return (csv ? toCsvLine : toJsonLine)(cleaned(row, scrub));
}

/** The example, with its prompt trimmed if need be, or undefined when it cannot be made to fit. An answer is never cut. */
function fitted(example: Example, maxTokens: number): Example | undefined {
  const { prompt, tools, answers, trimmed } = example;
  const longestAnswer = Math.max(0, ...answers.map((answer) => tokensOf([answer])));
  const room = maxTokens - longestAnswer - (tools.length > 0 ? estimateTokens(JSON.stringify(tools)) : 0);
  if (tokensOf(prompt) <= room) return example;
  for (const shorter of trimmed?.() ?? []) {
    if (tokensOf(shorter) <= room) return { ...example, prompt: shorter };
  }
  return undefined;
}
