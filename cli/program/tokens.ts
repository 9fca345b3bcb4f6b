import type { Command } from 'commander';
import { collect, commandsIn } from './parts.ts';

export function addTokenCommands(program: Command): void {
  const tokens = program.command('tokens').description("make, list and revoke named tokens for this machine's server");
  const add = commandsIn(tokens, () => import('../commands/tokens.ts'));

  add('list', 'list the tokens, without their secrets', { isDefault: true }).option(
    '--all',
    'list the revoked ones too',
  );
  add('create <name>', 'make a token, and print its secret, which is shown only this once')
    .requiredOption(
      '--scope <scope>',
      'read, submit (includes read), worker, or admin (includes all); repeatable',
      collect,
    )
    .option('--replace', 'revoke the token that has this name');
  add('revoke <name>', 'refuse a token from now on, also in a server that is running');
}
