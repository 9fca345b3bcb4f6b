import { exportEvalTasks } from '../../../app/evals/export.ts';
import { groupBy } from '../../../config/group-by.ts';
import { validate } from '../../../config/validation.ts';
import { firstFew, firstOf, plural } from '../../../config/words.ts';
import type { ExportedTasks } from '../../../features/evals/export/export.ts';
import { shellWord } from '../../../workspace/shell/word.ts';
import type { CommonOptions } from '../../command.ts';
import { command } from '../../context.ts';
import { paint } from '../../output/terminal.ts';

type Options = CommonOptions & { format: string; out: string; suite?: string; split?: string; task?: string[] };

export const exportTasks = command(exportEvalTasks, {
  input: ({ format, out, suite, split, task }: Options) =>
    validate(exportEvalTasks.input, { format, out, suite, split, tasks: task }, 'The options'),
  text: describe,
  isNo: ({ exported }) => exported === 0,
  interruptible: true,
});

function describe({ format, paths: [out, bundle], exported, skipped, warnings }: ExportedTasks): string {
  const reasons = [...groupBy(skipped, ({ detail }) => detail)].map(([detail, tasks]) => {
    const ids = tasks.map(({ id }) => id);
    return `  ${tasks.length} left out (${firstFew(ids, 3)}): ${detail}`;
  });
  const lines = [
    out ? `Wrote ${plural(exported, 'task')} to ${out}` : 'No task could be exported.',
    ...firstOf(reasons, 20),
    bundle && `Their bases are the branches of ${bundle}`,
    ...warnings.map((warning) => `${paint('yellow', 'Warning:')} ${warning}`),
    out && format === 'harbor' && `Check them with: harbor run --path ${shellWord(out)} --agent oracle`,
  ];
  return lines.filter(Boolean).join('\n');
}
