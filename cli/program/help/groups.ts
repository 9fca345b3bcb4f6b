import type { Command } from 'commander';
import { groupBy } from '../../../config/group-by.ts';

/** The top-level help, in the order in which a new user comes to need it. */
const GROUPS = {
  'Getting started:': ['demo', 'init', 'doctor'],
  'Making changes:': ['run', 'show', 'cancel', 'refresh', 'deliver', 'verdict', 'batch'],
  'Checking and searching code:': ['review', 'brief', 'search', 'score', 'drift', 'index'],
  'Serving a team and its agents:': ['serve', 'fleet', 'worker', 'tokens', 'mcp', 'deliveries'],
  'Learning from runs:': ['lessons', 'learn', 'nightly', 'export', 'collect', 'train'],
  'Measuring and improving:': ['stats', 'triage', 'eval', 'experiment'],
};

export function arrangeInGroups(program: Command): void {
  program.commandsGroup('More:').helpCommand('help [command]', 'print the options and examples of a command');
  const order = Object.values(GROUPS).flat();
  for (const command of program.commands) {
    const [heading = 'More:'] = Object.entries(GROUPS).find(([, names]) => names.includes(command.name())) ?? [];
    command.helpGroup(heading);
  }
  const placeOf = (command: Command) => (order.includes(command.name()) ? order.indexOf(command.name()) : order.length);
  program.configureHelp({
    ...program.configureHelp(),
    subcommandTerm: (command) => command.name(),
    // Commander orders the headings by the commands as they were added, whatever the order in which it lists them.
    groupItems(_added, visible, headingOf) {
      const isCommand = (item: object): item is Command => 'commands' in item;
      const sorted = visible.toSorted((a, b) => (isCommand(a) && isCommand(b) ? placeOf(a) - placeOf(b) : 0));
      return new Map([...groupBy(sorted, headingOf)].map(([heading, items]) => [String(heading), items]));
    },
  });
}
