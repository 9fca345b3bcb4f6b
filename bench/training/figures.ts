import { percent } from '../../config/words.ts';
import { points } from '../../features/evals/compare/words.ts';
import { sum } from '../../rewards/maths/mean.ts';
import { wilsonInterval } from '../../rewards/maths/wilson.ts';
import { dropsOf, figureRows, type Report } from '../../scripts/train/report.ts';
import type { Comparison, Difference } from '../../shapes/evals/comparison.ts';
import type { Eval, Trial } from '../../shapes/evals/eval.ts';
import type { Synthesis } from '../../shapes/evals/suite.ts';
import { printTable } from '../support.ts';

export interface Stage {
  name: string;
  minutes: number;
}

interface Results {
  tasks: Synthesis['tasks'];
  collected: Eval;
  trained: Report;
  comparison: Comparison;
  before: Eval;
  after: Eval;
  stages: Stage[];
}

export function printFigures({ tasks, collected, trained, comparison, before, after, stages }: Results): void {
  const { solved, trials } = collected.summary;
  console.log(`${tasks.length} tasks. The scripted teacher solved ${solved} of the ${trials} that it was given.`);
  console.log(
    `${trained.recipe.model} took ${trained.steps} steps on ${trained.rows.train} rows.`,
    ...dropsOf(trained),
  );
  for (const [label, old, now] of figureRows(trained))
    console.log(`On ${trained.rows.heldOut} other rows, the ${label} went from ${old} to ${now}.`);
  console.log(`Minutes: ${stages.map(({ name, minutes }) => `${name} ${minutes.toFixed(1)}`).join(', ')}.\n`);

  const paired = new Set(comparison.tasks.map(({ taskId }) => taskId));
  const arms = [before, after].map((arm) => arm.trials.filter(({ taskId }) => paired.has(taskId)));
  const { solveRate, validToolCallRate } = comparison.figures;
  printTable(
    [`On ${comparison.tasks.length} held-out tasks (95% intervals)`, 'Before', 'After', 'Difference'],
    [
      ['solved', ...arms.map((arm) => `${arm.filter((one) => one.solved).length} of ${arm.length}`), ''],
      ['solve rate', ...rates(solveRate)],
      ['valid tool calls', ...arms.map(callsIn), ''],
      ['their share, by task', ...rates(validToolCallRate)],
    ],
  );
}

function callsIn(trials: Trial[]): string {
  return `${sum(trials.map((one) => one.validToolCalls))} of ${sum(trials.map((one) => one.toolCalls))}`;
}

/** The calls of one trial are not independent, so each interval counts tasks. */
function rates(figure: Difference | null): string[] {
  if (!figure) return ['-', '-', '-'];
  const { a, b, tasks, difference, interval } = figure;
  const arms = [a, b].map((rate) => {
    const { low, high } = wilsonInterval(rate * tasks, tasks);
    return `${percent(rate)} (${percent(low)} to ${percent(high)})`;
  });
  return [...arms, points(difference) + (interval ? ` (${points(interval.low)} to ${points(interval.high)})` : '')];
}
