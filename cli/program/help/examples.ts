import type { Command } from 'commander';

/** For each command, what may follow its name. A command that is not here adds examples of its own. */
const EXAMPLES: Record<string, string[]> = {
  '': ['demo', 'init', 'run "Add a CSV export to the orders page"', 'review --base main', 'help run'],

  demo: ['', '--serve', '--keep', '--live'],
  init: ['', '--model anthropic:NAME'],
  doctor: ['', '--checks'],

  run: [
    '"Add a CSV export to the orders page"',
    '"Round totals to cents" --acceptance test/totals.test.js',
    '--continue ID "Use semicolons, not commas"',
    '"Add a CSV export" --server https://burnish.example.com',
  ],
  show: ['', 'ID', 'ID --diff'],
  cancel: ['ID'],
  refresh: ['ID', 'ID --onto origin/release'],
  deliver: ['ID', ''],
  deliveries: ['', '--json'],
  verdict: ['ID accept', 'ID reject --reason "Wrap messages in _()"'],

  batch: [
    '"Replace moment with date-fns" --files "src/**/*.ts" --size 20',
    '"Use const and let" --files "*.js" --codemod "node scripts/no-var.js" --yes',
  ],
  'batch approve': ['ID --max-cost 20'],
  'batch resume': ['ID', 'ID --retry'],
  'batch show': ['ID'],
  'batch list': [''],
  score: ['HEAD~50..HEAD', 'origin/main..HEAD --json', '3f2a9c1 --allow-lost-tests'],
  review: ['', '--staged', '--base origin/main --head HEAD --format sarif'],
  brief: ['"Add a CSV export to the orders page"', '"Round totals to cents" --ref v1.0 --json'],
  search: ['"round money to cents"', '"retry with backoff" --ref main --limit 3'],
  drift: ['--since v1.0', '--since main~50 --head main'],
  index: ['', '--rebuild'],

  fleet: ['', '--workers 4 --concurrency 1'],
  worker: ['--server http://burnish.internal:7878 --concurrency 4'],
  serve: ['', '--host 0.0.0.0 --concurrency 4', '--repo ../shop --repo ../billing'],

  tokens: ['', 'create ci --scope submit', 'revoke ci'],
  'tokens list': ['', '--all'],
  'tokens create': ['ci --scope submit', 'grafana --scope read --replace'],
  'tokens revoke': ['ci'],

  lessons: ['', 'add "Keep money in whole cents"', 'pin ID'],
  'lessons list': ['', '--all'],
  'lessons add': [
    '"Keep money in whole cents"',
    `"Log with logger" --paths "src/**" --pattern 'console.log($$$)' --language typescript`,
  ],
  'lessons show': ['ID'],
  'lessons edit': ['ID "Keep money in whole cents, as integers"'],
  'lessons restore': ['ID'],
  'lessons pin': ['ID'],
  'lessons unpin': ['ID'],
  'lessons retire': ['ID'],
  'lessons accept': ['ID'],
  'lessons advise': ['ID'],
  'lessons enforce': ['ID'],
  'lessons export': ['', '--out guards.yml'],
  learn: ['', '--limit 2000'],
  nightly: ['', '--only outcomes --only lessons'],
  export: ['--format dpo --out pairs.jsonl', '--format rewards --out rewards.csv --since 2026-01-01'],
  collect: ['--samples 8 --max-cost 20', '--teacher anthropic:NAME'],
  train: ['--model ./base-model', '--method sft --model ./base-model --data sft.jsonl --out adapter'],

  stats: ['', '--by model --since 2026-01-01'],
  triage: ['', 'show ID', 'alerts'],
  'triage run': ['', '--no-diagnosis'],
  'triage list': ['', '--all'],
  'triage show': ['ID'],
  'triage eval': ['ID --test test/totals.test.js'],
  'triage request': ['ID', 'ID --note "Leave the CI settings alone"'],
  'triage dismiss': ['ID'],
  'triage reopen': ['ID'],
  'triage alerts': ['', '--limit 5'],

  eval: ['run --suite starter', 'mine', 'compare --model openai:NAME'],
  'eval mine': ['', 'v1.0..main --limit 20'],
  'eval synth': ['', '--limit 1000', 'v2.0 --suite v2 --reword'],
  'eval add': ['RUN --test test/totals.test.js'],
  'eval tasks': ['', 'ts-backoff-cap --suite starter'],
  'eval remove': ['ID'],
  'eval export': ['--format harbor --out ../tasks', '--format swe-bench --split test --out ../tasks.json'],
  'eval run': ['--suite starter', '--model openai:NAME --repeats 3 --max-cost 10', '--resume ID'],
  'eval show': ['', 'ID'],
  'eval compare': ['--model openai:NAME', '--memory --repeats 3', 'A B'],
  'eval improve': ['--max-cost 20', '--resume ID'],
  'eval proposals': ['', 'ID'],
  'eval promote': ['ID'],
  'eval rollback': ['', 'ID'],

  experiment: ['start careful', 'show', 'promote'],
  'experiment list': [''],
  'experiment start': ['careful', 'careful terse'],
  'experiment show': ['', 'ID'],
  'experiment stop': [''],
  'experiment promote': [''],
};

export function addExamples(command: Command, path: string[] = []): void {
  const lines = EXAMPLES[path.join(' ')]?.map((rest) => `  ${['burnish', ...path, rest].join(' ').trim()}`);
  if (lines) command.addHelpText('after', ['', 'Examples:', ...lines].join('\n'));
  for (const subcommand of command.commands) addExamples(subcommand, [...path, subcommand.name()]);
}
