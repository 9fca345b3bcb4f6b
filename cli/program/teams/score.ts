import type { Command } from 'commander';
import { calling, wholeNumber } from '../parts.ts';

const EXAMPLES = `
Examples:
  burnish score HEAD~50..HEAD
  burnish score origin/main..HEAD --json
  burnish score 3f2a9c1 --allow-lost-tests`;

export function addScoreCommand(program: Command): void {
  program
    .command('score')
    .description('reward commits that people or other agents made; needs no model')
    .argument('<range>', 'FROM..TO, or one commit')
    .option('--limit <count>', 'check at most this many, the newest that have no score', wholeNumber(1, 1_000_000), 500)
    .option('--retry', 'try again the commits whose checks could not run')
    .option('--allow-lost-tests', 'do not penalise removing or skipping tests')
    .option('--allow-check-changes', "take each commit's own configuration of the checks, and its suppressions")
    .addHelpText('after', EXAMPLES)
    .action(calling(async () => (await import('../../commands/learning/score.ts')).score));
}
