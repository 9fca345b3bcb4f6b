import type { Command } from 'commander';
import { calling } from '../parts.ts';

export function addVerdictCommand(program: Command): void {
  program
    .command('verdict')
    .description("accept or reject a run's change")
    .argument('<id>')
    .argument('<verdict>', 'accept or reject')
    .action(calling(async () => (await import('../../commands/learning/verdict.ts')).verdict));
}
