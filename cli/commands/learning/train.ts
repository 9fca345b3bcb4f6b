import { trainAdapter, trainOnFiles } from '../../../app/learning/train.ts';
import { Problem } from '../../../config/problem.ts';
import { plural } from '../../../config/words.ts';
import type { DataFiles } from '../../../scripts/train/fit.ts';
import { dropsOf, figureRows, type Recipe, type Report } from '../../../scripts/train/report.ts';
import type { CommonOptions, Result } from '../../command.ts';
import { checkoutOf, withContext } from '../../context.ts';
import { whileInterruptible } from '../../interruptible.ts';
import { progress } from '../../output/terminal.ts';
import { indent, table } from '../../output/words.ts';

type Options = CommonOptions & Partial<Recipe & DataFiles> & { out?: string; python?: string };

export async function train({ repo, json: _, data, heldOut, out, python, ...overrides }: Options): Promise<Result> {
  if (heldOut && !data) throw new Problem('invalid', '--held-out goes with --data. Give both, or neither.');
  const training = { overrides, out, python };
  const report = await whileInterruptible(async (signal) => {
    const caller = { signal, onProgress: progress };
    if (!data) return withContext({ repo }, (context) => trainAdapter.run(training, { ...context, ...caller }));
    const root = await checkoutOf({ repo }).catch((error) => (repo ? Promise.reject(error) : undefined));
    return trainOnFiles({ ...training, data, heldOut, root }, caller);
  });
  return { json: report, text: describe(report) };
}

function describe(report: Report): string {
  const { recipe, rows, steps, adapter, serving, newTemplate } = report;
  const how = newTemplate
    ? "The model's chat template has no tools, so it was trained with Qwen2.5's. To serve it with that:"
    : "To serve it, with vLLM's tool parser for this model as PARSER:";
  return [
    `Trained ${recipe.model} by ${recipe.method.toUpperCase()} on ${plural(rows.train, 'row')}, in ${plural(steps, 'step')}.`,
    ...dropsOf(report),
    '',
    table([[`${plural(rows.heldOut, 'held-out row')} (95% intervals)`, 'before', 'after'], ...figureRows(report)]),
    '',
    `The adapter is in ${adapter}. ${how}`,
    indent(serving.command),
    'Then, in burnish.json:',
    indent(JSON.stringify(serving.settings)),
  ].join('\n');
}
