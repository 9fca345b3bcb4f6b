import type { Command } from 'commander';
import { calling } from './parts.ts';

const commands = () => import('../commands/deliver.ts');

export function addDeliveryCommands(program: Command): void {
  program
    .command('deliver')
    .description('repeat a push, pull request or callback')
    .argument('[id]', 'a run (default: all that is unsent)')
    .action(calling(async () => (await commands()).deliver));

  program
    .command('deliveries')
    .description('list the latest pushes, pull requests, callbacks and webhook events')
    .action(calling(async () => (await commands()).list));
}
