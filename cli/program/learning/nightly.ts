import type { Command } from 'commander';
import { calling, collect } from '../parts.ts';

export function addNightlyCommand(program: Command): void {
  program
    .command('nightly')
    .description('run the nightly jobs now, and print the report')
    .option(
      '--only <job>',
      'index, documents, outcomes, lessons, triage, datasets, train, prune or backup; may repeat',
      collect,
    )
    .action(calling(async () => (await import('../../commands/learning/nightly.ts')).nightly));
}
