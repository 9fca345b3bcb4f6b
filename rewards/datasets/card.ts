import path from 'node:path';
import { FORMATS } from './formats/formats.ts';
import type { Export } from './lines.ts';
import { dropsOf, type ExportTotals, warningsOf } from './totals.ts';

export function cardFileOf(file: string): string {
  return `${file.replace(/\.jsonl$/i, '')}.card.md`;
}

/** What a finished export holds, and what it left out. */
export function describeExport(file: string, { corpora, selection, totals }: Export): string {
  const { format, view, role, ...filters } = selection;
  const { holds } = FORMATS[format];
  const given = Object.entries(filters).filter(([, value]) => value !== undefined && value !== false);
  const drops = dropsOf(totals);
  const paragraphs = [
    `# ${path.basename(file)}`,
    table(
      ['Selection', 'Value'],
      [
        ['format', format],
        ['role', role],
        ...given,
        ...corpora.map(({ repository }) => [
          'repository',
          holds === 'tasks' ? path.basename(repository.root) : repository.root,
        ]),
      ],
    ),
    holds !== 'rewards' &&
      holds !== 'tasks' &&
      (view === 'patch'
        ? 'The rows are **reconstructed**: no model was sent these prompts, or wrote a patch as one message.'
        : 'The rows are recorded requests and replies, less any calls that could not be parsed.'),
    holds === 'tasks'
      ? 'The rows have no answers. A Burnish server rewards what a model makes of their `task`.'
      : 'Labels come from checks, from a Reviewer model, and from what people did with the change where that is known.',
    totals.commits > 0 &&
      'Rows from `commit` are commits that no run made. The request is the message, and no Reviewer read them.',
    ...warningsOf(totals, selection).map((warning) => `**Warning.** ${warning}`),
    '## Yield',
    table(
      ['Count', 'Number'],
      [
        ['runs read', totals.runs],
        ['runs that gave a row', `${totals.runsWithRows} (${percent(totals.runsWithRows, totals.runs)})`],
        ...(totals.commits > 0 ? [['scored commits read', totals.commits]] : []),
        ...(totals.tasks > 0 ? [['tasks read', totals.tasks]] : []),
        ['rows', totals.rows],
        ...Object.entries(totals.sources).map(([source, rows]) => [`rows from \`${source}\``, rows]),
        ['rows trimmed to the length budget', totals.trimmed],
        ['left out by the filters', totals.filtered],
      ],
    ),
    '## Dropped',
    drops.length === 0
      ? 'Nothing.'
      : table(
          ['Reason', 'Number', 'Meaning'],
          drops.map(({ reason, count, meaning }) => [`\`${reason}\``, count, meaning]),
        ),
    '## Length bias',
    ...describeLengths(totals, holds === 'pairs'),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

function describeLengths(
  { better, worse, rows, chosenIsLonger, chosenIsShorter }: ExportTotals,
  arePairs: boolean,
): string[] {
  if (better.count === 0 || worse.count === 0) return ['There are no better and worse answers to compare.'];
  const means = [better, worse].map(({ count, characters }, i) => [
    (arePairs ? ['chosen', 'rejected'] : ['good', 'bad'])[i],
    count,
    Math.round(characters / count),
  ]);
  const shares = `The chosen side is the longer in ${percent(chosenIsLonger, rows)} of the pairs, and the shorter in ${percent(chosenIsShorter, rows)}.`;
  return [table(['Answers', 'Number', 'Mean characters'], means), arePairs ? shares : ''];
}

function percent(part: number, whole: number): string {
  return `${Math.round((100 * part) / Math.max(whole, 1))}%`;
}

function table(header: string[], rows: unknown[][]): string {
  const line = (cells: unknown[]) => `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}
