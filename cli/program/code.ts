import { type Command, Option } from 'commander';
import { calling, commandsIn, wholeNumber } from './parts.ts';

export function addCodeCommands(program: Command): void {
  program
    .command('review')
    .description(
      'find the functions of a change that repeat existing code, and the new lines that break a guard; needs no model',
    )
    .option('--base <ref>', 'the code that the change joins (default: HEAD)')
    .option('--head <ref>', 'the change (default: your files as they are, committed or not)')
    .addOption(new Option('--staged', 'review what `git commit` would commit').conflicts('head'))
    .option('--tests', 'check tests too')
    .addOption(new Option('--format <format>', 'the form of the report').choices(['text', 'json', 'sarif']))
    .action(calling(async () => (await import('../commands/review.ts')).review));

  const addBrief = commandsIn(program, () => import('../commands/brief.ts'));
  addBrief('brief <request...>', 'show what a run would recall for a request; needs no model')
    .option('--ref <ref>', 'use nothing that this commit cannot reach (default: the tip of the target)')
    .option('--full', 'print it as the Coder reads it');

  const add = commandsIn(program, () => import('../commands/code.ts'));
  add('search <query...>', 'find code by what it does')
    .option('--ref <ref>', 'the commit to search (default: your files as they are)')
    .option('--limit <number>', 'the most results', wholeNumber(1, 100), 10);

  add('index', 'bring the index up to date; the other commands do so by themselves')
    .option('--ref <ref>', 'the commit to index (default: your files as they are)')
    .option('--rebuild', 'first forget all that was indexed for this repository');

  add('drift', 'list the functions that changed much, vanished or became duplicates since a commit')
    .requiredOption('--since <ref>', 'the commit to compare with')
    .option('--head <ref>', 'the later state (default: your files as they are)');
}
