import path from 'node:path';
import { bullets, fenced, joinParagraphs, renderPrompt, section } from '../../agents/prompt.ts';
import { groupBy } from '../../config/group-by.ts';
import type { Project } from '../../jobs/project.ts';
import { isBot } from '../../memory/history/log.ts';
import { isChangelog } from '../../memory/recall/conventions/changelog.ts';
import type { Brief, Corpus, ShownFile } from '../../rewards/datasets/examples/example.ts';
import type { Turn } from '../../rewards/datasets/examples/turns.ts';
import { type Export, examplesOf } from '../../rewards/datasets/lines.ts';
import { type ExportRequest, type Selection, toSelection } from '../../rewards/datasets/selection.ts';
import { type ExportTotals, emptyTotals, warningsOf } from '../../rewards/datasets/totals.ts';
import { writeExport } from '../../rewards/datasets/write.ts';
import type { EvalTask } from '../../shapes/evals/eval-task.ts';
import { isLockfile } from '../../workspace/runtime/manifests.ts';
import { basesIn } from './code/bases.ts';
import { chooseCode } from './code/choose.ts';

const CREDITS = /(^|\/)(authors|contributors|thanks)(\.(md|rst|txt))?$/i;

const SPEAKERS = {
  question: 'You asked',
  message: 'The user added',
  ci: 'CI failed, with this output',
  delivered: 'Already done',
};

export interface Exported extends ExportTotals, Pick<Selection, 'format' | 'view' | 'role'> {
  file: string;
  card: string;
  warnings: string[];
}

/** Writes one dataset to `out`, with its card beside it. A name that ends in .csv asks for CSV. */
export async function exportDataset(
  projects: Project | Project[],
  { out, signal, ...request }: ExportRequest & { out: string; signal?: AbortSignal },
): Promise<Exported> {
  const dataset = openExport([projects].flat(), { ...request, csv: request.csv ?? /\.csv$/i.test(out) }, signal);
  const written = await writeExport(path.resolve(out), dataset);
  const { selection, totals } = dataset;
  const { format, view, role } = selection;
  return { ...written, format, view, role, ...totals, warnings: warningsOf(totals, selection) };
}

/** Checks the request. Nothing is read until the lines are. */
export function openExport(projects: Project[], request: ExportRequest, signal?: AbortSignal): Export {
  const selection = toSelection(request);
  return { selection, corpora: projects.map(corpusOf), totals: emptyTotals(), signal };
}

export function corpusOf(project: Project): Corpus {
  const { store, repository, isHidden, scrub, settings } = project;
  const { testShare, allowLeaks } = settings.datasets;
  const walk = basesIn(project);
  const corpus: Corpus = {
    datasets: store.datasets,
    scores: store.scores,
    repository,
    isHidden,
    scrub,
    testShare,
    allowLeaks,
    isBot,
    isBookkeeping: (file) => isChangelog(file) || isLockfile(file) || CREDITS.test(file),
    promptOf,
    replyOf,

    async suite(name) {
      if (name === undefined) return { corpus, tasks: await ownTasks(project) };
      const { openSuite } = await import('../evals/tasks/suite.ts');
      const { source, tasks } = await openSuite(project, name);
      return { corpus: source === project ? corpus : corpusOf(source), tasks };
    },

    async *codeAt(runs) {
      for await (const [run, base] of walk(runs)) yield [run, (need) => chooseCode(base, need)];
    },
  };
  return corpus;
}

/** Each once. Where several suites have a task, a server grades by the first. */
async function ownTasks({ store, repository }: Project): Promise<EvalTask[]> {
  const kept = (await store.suites.everyTask(repository.id)).filter(({ removed }) => !removed);
  return [...groupBy(kept, ({ task }) => task.id).values()].map(([first]) => first.task);
}

/** How many rows an export would have. */
export async function countRows(project: Project, request: ExportRequest): Promise<number> {
  let rows = 0;
  for await (const _ of examplesOf(openExport([project], request))) rows += 1;
  return rows;
}

/** Asks for a whole change as one diff. The request comes last, as in the Coder's own briefing. */
function promptOf({ request, history, files, failing = [], acceptance }: Brief): Turn[] {
  const tests = acceptance.map(({ path, content }) => ({ path, text: content }));
  const content = joinParagraphs(
    section('Files', ...files.map(describeFile)),
    section('Tests that fail', ...failing.map(describeFile)),
    section('Acceptance tests, which are in place and must pass', ...tests.map(describeFile)),
    section('Request', request, bullets(history.map(({ type, text }) => `${SPEAKERS[type]}: ${text}`))),
  );
  return [
    { role: 'system', content: renderPrompt('dataset-patch') },
    { role: 'user', content },
  ];
}

function replyOf(patch: string): Turn {
  return { role: 'assistant', content: patch, calls: [] };
}

function describeFile({ path, text, lines }: ShownFile): string {
  return `${path}${lines ? `, lines ${lines.first} to ${lines.last}` : ''}\n${fenced(text.replace(/\n$/, ''))}`;
}
