import { joinParagraphs } from '../../../agents/prompt.ts';
import { groupBy } from '../../../config/group-by.ts';
import { percent, plural } from '../../../config/words.ts';
import type { Mining } from '../../../features/evals/mine/mine.ts';
import { countHeldOut, DEFAULT_SUITE } from '../../../features/evals/tasks/suite.ts';
import { type EvalTask, isTested, SynthKind } from '../../../shapes/evals/eval-task.ts';
import { Miss, type Skip, type SkipReason, type Synthesis, type TaskSummary } from '../../../shapes/evals/suite.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { paint } from '../terminal.ts';
import { indent, table } from '../words.ts';

const MOST_LISTED = 10;

const MISSES: Record<Miss, string> = {
  unnoticed: 'no test noticed',
  repeat: 'a near-copy of another task',
  'too-broad': 'broke too many tests',
  'does-not-load': 'did not compile or load, or the runner named no failing test',
  hangs: 'the tests hung',
  flaky: 'the tests did not fail twice, or fail alone on the original too',
  'looks-rigged': 'grading would take the fix for a cheat',
};

const REASONS: Record<SkipReason, string> = {
  ...MISSES,
  'no-parent': 'no parent (a shallow clone needs `git fetch --unshallow`)',
  merge: 'a merge of commits that are tried one by one',
  'no-tests': 'no test changed',
  'no-code': 'no code changed',
  'too-large': 'too large',
  'out-of-reach': 'changes files that .burnishignore hides',
  'no-message': 'the message does not say what is wanted',
  revert: 'a revert',
  repeat: 'another task asks the same',
  removed: 'removed from the suite',
  'cannot-run': 'the set-up or the tests cannot run',
  'passes-before': 'the tests pass before the change',
  'fails-after': 'the tests fail after the change',
  flaky: 'the tests are flaky',
};

const NO_TASK = `No candidate made a task. The tests have to run the checkout's own files, not a build or an installed copy,
and to name those that fail, as pytest, unittest, Vitest, Jest, Mocha, node --test, go test and JUnit reports do.
Mend checks.setup or checks.test in burnish.json. If you mend something else, add --retry.`;

export function formatSynthesis({ suite, tasks, added, tried, skipped, stoppedAt }: Synthesis): string {
  const kinds = SynthKind.options.map((kind) => {
    const own = tasks.filter((task) => task.kind === kind);
    const distinct = (names: string[]) => String(new Set(names).size);
    const spread = [own.flatMap(({ functions = [] }) => functions), own.flatMap(({ touched }) => touched)];
    return [kind, String(own.length), String(countHeldOut(own)), ...spread.map(distinct)];
  });
  const misses = Miss.options
    .filter((miss) => skipped[miss])
    .sort((a, b) => (skipped[b] ?? 0) - (skipped[a] ?? 0))
    .map((miss) => [String(skipped[miss]), MISSES[miss]]);
  const yielded = `${added} of ${plural(tried, 'candidate')} became tasks (${percent(added / tried, 0)}).`;
  const option = suiteOption(suite);
  const stop = stoppedAt === 'limit' ? 'Raise --limit for more.' : 'This commit gives no more.';
  return joinParagraphs(
    tasks.length > 0 && table([['Kind', 'Tasks', 'Held out', 'Functions', 'Files'], ...kinds]),
    tried > 0 && (misses.length > 0 ? `${yielded} The others:\n${indent(table(misses))}` : yielded),
    tasks.length > 0
      ? `${plural(tasks.length, 'task')} in the suite "${suite}", ${added} new. ${stop}\nList them: burnish eval tasks${option}`
      : NO_TASK,
  );
}

const suiteOption = (suite: string) => (suite === DEFAULT_SUITE ? '' : ` --suite ${suite}`);

export function formatVerdict(verdict: EvalTask | Skip): string {
  if ('reason' in verdict) return indent(paint('dim', verdict.detail));
  return indent(`${paint('green', 'Proven')} by ${plural(verdict.failToPass.length, 'test')}: task ${verdict.id}`);
}

export function formatMining({ suite, tasks, added, skipped, stoppedAt }: Mining): string {
  const counts = [...groupBy(skipped, ({ reason }) => REASONS[reason])]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([reason, commits]) => [String(commits.length), String(reason)]);
  const option = suiteOption(suite);
  const next =
    tasks.length > 0
      ? `${plural(tasks.length, 'task')} in the suite "${suite}", ${added} new. Try a model on them: burnish eval run${option}`
      : 'No commit made a task. `burnish eval synth` and `burnish eval run --suite starter` need no history.';
  const stops = {
    end: '',
    limit: 'Older commits were not looked at. Raise --limit for more.',
    failures: 'Stopped, because the tests kept failing. Mend checks in burnish.json, or give a range of older commits.',
  };
  return joinParagraphs(
    tasks.length > 0 ? taskTable(tasks) : '',
    skipped.length > 0
      ? `Skipped ${plural(skipped.length, 'commit')} (--json names each):\n${indent(table(counts))}`
      : '',
    stops[stoppedAt],
    next,
  );
}

export function formatSuite({ suite, tasks }: { suite: string; tasks: TaskSummary[] }): string {
  return `${taskTable(tasks)}\n\n${plural(tasks.length, 'task')} in the suite "${suite}", ${countHeldOut(tasks)} held out.`;
}

export function formatTask(task: EvalTask): string {
  const facts = [
    ['Task', task.id],
    ['Split', task.split === 'test' ? 'test (held out)' : 'train'],
    ...(task.kind ? [['Kind', task.kind]] : []),
    ['Base', task.base],
    ...(task.solution ? [['Solution', task.solution]] : []),
    ...(task.runId ? [['Run', task.runId]] : []),
  ];
  const paths = task.tests.map(({ path }) => path);
  return joinParagraphs(
    table(facts),
    indent(task.prompt),
    isTested(task) ? listed('Hidden files', paths) : 'It has no tests, so it is solved when its run succeeds.',
    listed('Failing at the base', task.failToPass),
    listed('The solution changes', task.functions ?? task.touched),
  );
}

function taskTable(tasks: TaskSummary[]): string {
  const hasKinds = tasks.some(({ kind }) => kind);
  const rows = tasks.map(({ id, split, source, kind, failToPass, prompt }) => [
    id,
    split,
    ...(hasKinds ? [kind ?? source] : []),
    String(failToPass.length),
    oneLine(prompt.split('\n', 1).join(''), 72),
  ]);
  return table([['Task', 'Split', ...(hasKinds ? ['Kind'] : []), 'Tests', 'Prompt'], ...rows]);
}

function listed(title: string, items: string[]): string {
  const rest = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return items.length > 0 ? `${title}:\n${indent([...items.slice(0, MOST_LISTED), ...rest].join('\n'))}` : '';
}
