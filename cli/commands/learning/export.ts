import { writeDataset, writeDatasetOfAll } from '../../../app/learning/datasets.ts';
import { Problem } from '../../../config/problem.ts';
import { plural } from '../../../config/words.ts';
import type { Exported } from '../../../features/datasets/export.ts';
import { DROPS, type Drop } from '../../../rewards/datasets/examples/example.ts';
import type { ExportRequest } from '../../../rewards/datasets/selection.ts';
import type { CommonOptions, Result } from '../../command.ts';
import { withInterruptibleContext } from '../../context.ts';
import { paint, progress } from '../../output/terminal.ts';

type Options = CommonOptions & ExportRequest & { out: string; allRepos?: boolean };

export async function exportCommand({ repo, json: _, allRepos, ...request }: Options): Promise<Result> {
  if (allRepos && repo) throw new Problem('invalid', '--all-repos and --repo contradict each other. Give one.');
  const write = allRepos ? writeDatasetOfAll : writeDataset;
  const exported = await withInterruptibleContext({ repo }, (context) => write.run(request, context));
  for (const warning of exported.warnings) progress(`${paint('yellow', 'Warning:')} ${warning}`);
  return { json: exported, text: describe(exported) };
}

function describe({ rows, runs, commits, tasks, file, card, trimmed, filtered, drops }: Exported): string {
  const read = [
    (runs > 0 || commits + tasks === 0) && plural(runs, 'run'),
    commits > 0 && plural(commits, 'scored commit'),
    tasks > 0 && plural(tasks, 'task'),
  ];
  const lines = [
    `Wrote ${plural(rows, 'row')} from ${read.filter(Boolean).join(' and ')} to ${file}`,
    trimmed > 0 && `  ${trimmed} trimmed to the length budget`,
    filtered > 0 && `  ${filtered} left out by the filters`,
    ...Object.entries(drops).map(([drop, count]) => `  ${count} dropped: ${DROPS[drop as Drop]}`),
    `Card: ${card}`,
  ];
  return lines.filter(Boolean).join('\n');
}
