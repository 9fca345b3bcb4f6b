import { packageFile } from '../../config/package-file.ts';
import type { Settings } from '../../config/settings.ts';
import { type Key, settingsKeys } from './keys.ts';

export const PAGE = packageFile('docs', 'settings.md');
const GENERATED = /(?<=<!-- Generated .* -->\n)[\s\S]*(?=<!-- End of the generated part)/;

/** The page's sections in order, each with the pages that explain it. */
const TOPICS = {
  Models: '[models](models.md) and [more models](models.md#more-models)',
  Profiles: '[profiles](coder.md#profiles)',
  Checks: '[checks](checks.md) and [honest checks](honest-checks.md)',
  Limits: '[stopping](coder.md#stopping)',
  Sandbox: '[safety](safety.md)',
  'Branches and delivery': '[git](git.md) and [GitHub](github.md)',
  'Duplicates and search': '[duplicates](duplicates.md) and [embedders](search.md#embedders)',
  'Lessons and recall': '[lessons](lessons.md)',
  'Rewards and outcomes': '[rewards](rewards.md) and [outcomes](outcomes.md)',
  'The night': '[the night](nightly.md) and [triage](triage.md)',
  'Datasets, training and evals': '[datasets](datasets.md), [training](training.md) and [eval tasks](eval-tasks.md)',
  'Another agent': '[another agent as the Coder](agents.md)',
  'MCP servers': '[more tools for the Coder](mcp.md#more-tools-for-the-coder)',
};

const TOPIC_OF: Record<keyof Settings, keyof typeof TOPICS> = {
  models: 'Models',
  profiles: 'Profiles',
  checks: 'Checks',
  limits: 'Limits',
  sandbox: 'Sandbox',
  sandboxLimits: 'Sandbox',
  readablePaths: 'Sandbox',
  allowedCommands: 'Sandbox',
  target: 'Branches and delivery',
  delivery: 'Branches and delivery',
  github: 'Branches and delivery',
  duplicates: 'Duplicates and search',
  embedders: 'Duplicates and search',
  lessons: 'Lessons and recall',
  documents: 'Lessons and recall',
  exemplars: 'Lessons and recall',
  rewards: 'Rewards and outcomes',
  outcomes: 'Rewards and outcomes',
  nightly: 'The night',
  triage: 'The night',
  datasets: 'Datasets, training and evals',
  training: 'Datasets, training and evals',
  evals: 'Datasets, training and evals',
  coder: 'Another agent',
  mcpServers: 'MCP servers',
};

/** `page` with what lies between its two markers made anew. */
export function withReference(page: string): string {
  if (!GENERATED.test(page)) throw new Error(`${PAGE} has lost the comments around its generated part. Restore them.`);
  const keys = settingsKeys();
  const sections = Object.entries(TOPICS).map(([topic, pages]) => {
    const rows = keys.filter((key) => topicOf(key) === topic).map(rowOf);
    return `## ${topic}\n\nSee ${pages}.\n\n${table(['Key', 'Type', 'Default', 'Meaning'], rows)}`;
  });
  return page.replace(GENERATED, () => `\n${sections.join('\n\n')}\n\n`);
}

function topicOf({ path }: Key): string {
  return TOPIC_OF[path.replace(/\W.*/, '') as keyof Settings];
}

function rowOf(key: Key): string[] {
  return [`\`${key.path}\``, key.type, defaultOf(key), key.meaning ?? ''];
}

function defaultOf({ isRequired, default: value }: Key): string {
  if (isRequired) return 'required';
  const json = JSON.stringify(value)?.replaceAll('","', '", "');
  return json === undefined || json === '{}' ? '' : `\`${json}\``;
}

/** Padded as Biome would, so that formatting leaves the page alone. */
function table(head: string[], rows: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
