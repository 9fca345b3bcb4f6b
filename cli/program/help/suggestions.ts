import type { Command } from 'commander';

/** Commander has this method, but leaves it out of its types. */
type Suggesting = Command & { unknownCommand(): never };

/** Commander hands an unknown word to a group's default command, which can only complain of too many arguments. */
export function suggestSubcommands(program: Command): void {
  for (const group of program.commands) {
    group.hook('preSubcommand', (_, chosen) => {
      const [word = '-'] = group.args;
      const isItsName = [chosen.name(), ...chosen.aliases()].includes(word);
      if (word.startsWith('-') || isItsName || chosen.registeredArguments.length > 0) return;
      (group as Suggesting).unknownCommand();
    });
  }
}
