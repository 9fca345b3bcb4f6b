// Prompts alone, for a trainer that samples its own answers and has them scored.
import { batchesOf } from '../../../config/batches.ts';
import { isTested } from '../../../shapes/evals/eval-task.ts';
import { blankRecord, type RunRecord } from '../../../store/tables/datasets/records.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import { presentAmong } from '../../../workspace/git/presence.ts';
import { sum } from '../../maths/mean.ts';
import { type FilePatch, keyOf, readPatches, survey } from '../git/diffs.ts';
import { type Answers, isOfAnswer, sharesAnswer } from '../held-out/answers.ts';
import { heldOutIn } from '../held-out/held-out.ts';
import type { Selection } from '../selection.ts';
import { tokensOf } from '../tokens.ts';
import { type Corpus, type Drop, type Example, modelsOf, type ShownFile } from './example.ts';
import { outcomeOf, rangeOf } from './rank.ts';

/** For the code in a prompt, when the export has no length budget. */
const USUAL_TOKENS = 6000;
/** For the headings above the code. */
const HEADING_TOKENS = 30;
const MOST_BYTES_OF_ANSWER = 4_000_000;

/** The tested tasks of one suite or of all, each in the form of a run with no attempt, and the corpus that has their commits. */
export async function taskPages(origin: Corpus, { suite, split, since, until }: Selection, limit: number) {
  const { corpus, tasks } = await origin.suite(suite);
  const heldOut = await heldOutIn(origin);
  const records = tasks
    .filter((task) => isTested(task) && task.split === (split ?? task.split))
    .filter(({ knownUntil: at }) => at >= (since ?? at) && at <= (until ?? at))
    .map((task): RunRecord => {
      const { id, prompt, base, knownUntil: createdAt } = task;
      const isHeldOut = split !== 'test' && (task.split === 'test' || heldOut.hasTask(task));
      return { ...blankRecord({ id, prompt, base, createdAt }), task, withheld: isHeldOut ? 'held-out' : undefined };
    });
  return { corpus, pages: batchesOf(records, limit) };
}

/** The code is chosen from the request and the base alone. The answer is read only to drop a row. */
export async function* scorableTasks(
  corpus: Corpus,
  runs: RunRecord[],
  { view, maxTokens, answers }: Pick<Selection, 'view' | 'maxTokens'> & { answers?: Answers },
): AsyncIterable<Example | Drop> {
  const { solutionOf, isTooLarge } = await readSolutions(corpus, view === 'episode' && !answers ? [] : runs);
  const bases = await presentAmong(
    corpus.repository.git,
    runs.map(({ base }) => base),
  );
  const scorable: RunRecord[] = [];
  for (const run of runs) {
    const unscorable = whyUnscorable(run);
    if (unscorable) yield unscorable;
    else if (!bases.has(run.base)) yield 'commit-gone';
    else if (isTooLarge(run)) yield 'too-large';
    else if (answers && sharesAnswer(solutionOf(run), answers)) yield 'leak';
    // In an episode the model finds the code by itself.
    else if (view === 'episode') yield exampleOf(run, [{ role: 'user', content: run.prompt }]);
    else scorable.push(run);
  }

  for await (const [run, choose] of corpus.codeAt(scorable)) {
    const acceptance = run.acceptance.filter((file) => !corpus.isHidden(file.path));
    const brief = { request: run.prompt, history: [], acceptance, files: [] };
    const tokens = maxTokens ? maxTokens - tokensOf(corpus.promptOf(brief)) - HEADING_TOKENS : USUAL_TOKENS;
    const tests = acceptance.map(({ content }) => content);
    // The names of hidden tests would tell of the answer.
    const failing = run.task?.tests.length === 0 ? run.task.failToPass : [];
    const chosen = choose({ request: run.prompt, tests, failing, tokens, answers });
    if (tokens < 0) yield 'too-long';
    else if (!isAnswerable(solutionOf(run), chosen.files)) yield 'unanswerable';
    else yield exampleOf(run, corpus.promptOf({ ...brief, ...chosen }));
  }
}

async function readSolutions({ repository: { git, archive } }: Corpus, runs: RunRecord[]) {
  const ranges = runs.flatMap((run) => (whyUnscorable(run) ? [] : (answerOf(run) ?? [])));
  await archive?.provide(ranges.map(({ to }) => to));
  const touched = await survey(git, ranges);
  const small = [...touched].filter(([, files]) => sum(files.map(({ bytes }) => bytes)) <= MOST_BYTES_OF_ANSWER);
  const patches = await readPatches(
    git,
    small.map(([key]) => key),
  );
  const keyFor = (run: RunRecord) => {
    const range = answerOf(run);
    return range ? keyOf(range) : '';
  };
  return {
    /** Without its tests, which a model need not write. Empty if none is known. */
    solutionOf: (run: RunRecord) => patches.get(keyFor(run))?.filter(isOfAnswer) ?? [],
    /** Then nothing shows that its row can be answered, and gives no answer away. */
    isTooLarge: (run: RunRecord) => touched.has(keyFor(run)) && !patches.has(keyFor(run)),
  };
}

function exampleOf(run: RunRecord, prompt: Example['prompt']): Example {
  const attempts = firstAttempts(run);
  const attempt = attempts.find((other) => outcomeOf(run, other)) ?? attempts.at(-1);
  return { run, attempt, prompt, tools: [], answers: [], source: 'task', models: modelsOf(...attempts) };
}

function whyUnscorable({ acceptance, attempts, status, task, hasTask }: RunRecord): Drop | undefined {
  if (task) return undefined;
  if (hasTask) return 'has-task';
  // Acceptance tests that pass at the base stop a run before its first attempt.
  return acceptance.length > 0 && (attempts.length > 0 || status === 'budget_exhausted') ? undefined : 'no-acceptance';
}

/** Those before any follow-up. */
function firstAttempts({ attempts }: RunRecord): RunRecord['attempts'] {
  return attempts.filter(({ parent }) => parent === attempts[0]?.parent);
}

/** Undefined when none is known. */
function answerOf(run: RunRecord): Range | undefined {
  if (run.task) return run.task.solution ? { from: run.base, to: run.task.solution } : undefined;
  const accepted = firstAttempts(run).find((attempt) => outcomeOf(run, attempt));
  return accepted?.parent === run.base ? rangeOf(accepted) : undefined;
}

/** Each line of code that the answer changes is shown, and a neighbour of each that it adds. */
function isAnswerable(answer: FilePatch[], shown: ShownFile[]): boolean {
  return answer.every(({ path, text }) => {
    if (text === undefined) return false;
    if (text.includes('\n--- /dev/null\n')) return true;
    const parts = shown.filter((file) => file.path === path);
    const isShown = (line: number) => parts.some(({ lines }) => !lines || (lines.first <= line && line <= lines.last));
    return placesIn(text).every((lines) => lines.some(isShown));
  });
}

/** For each line of a patch that changes something, the original's lines of which one must be seen to write it. */
function placesIn(patch: string): number[][] {
  const places: number[][] = [];
  let next: number | undefined;
  for (const line of patch.split('\n')) {
    const start = /^@@ -(\d+)/.exec(line)?.[1];
    if (start) next = Number(start);
    else if (next === undefined) continue;
    else if (line.startsWith('+')) places.push([next - 1, next]);
    else if (line.startsWith('-')) places.push([next++]);
    else if (line.startsWith(' ')) next++;
  }
  return places;
}
