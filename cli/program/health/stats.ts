import { type Command, Option } from 'commander';
import { calling } from '../parts.ts';

export function addStatsCommand(program: Command): void {
  program
    .command('stats')
    .description('show how runs have fared: success, outcomes, cost, time and errors')
    .addOption(
      new Option('--by <group>', 'print only this table, in full').choices(['day', 'model', 'profile', 'repo', 'tool']),
    )
    .option('--since <date>', 'only requests made from this day (UTC) or time on')
    .option('--until <date>', 'only requests made up to and including this day (UTC) or time')
    .option('--model <name>', 'only runs whose Coder began with this model')
    .option('--profile <name>', 'only runs whose Coder began with this profile')
    .option('--all', 'every repository in the data folder')
    .action(calling(async () => (await import('../../commands/health/stats.ts')).stats));
}
