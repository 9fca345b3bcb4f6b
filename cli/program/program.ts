import { Command } from 'commander';
import { VERSION } from '../../config/package-file.ts';
import { addBatchCommand } from './batch.ts';
import { addCodeCommands } from './code.ts';
import { addEvalCommands } from './evals.ts';
import { addExperimentCommands } from './experiments.ts';
import { addHealthCommands } from './health.ts';
import { addExamples } from './help/examples.ts';
import { arrangeInGroups } from './help/groups.ts';
import { addLearningCommands } from './learning.ts';
import { collect } from './parts.ts';
import { addRunCommands } from './runs.ts';
import { addSetupCommands } from './setup.ts';
import { addTokenCommands } from './tokens.ts';

/** Commander has this method, but leaves it out of its types. */
type Suggesting = Command & { unknownCommand(): never };

export function createProgram(): Command {
  const program = new Command('burnish')
    .description("A coding pipeline that gets better at a team's code with every commit.")
    .version(VERSION)
    .showHelpAfterError('Add --help for the usage.')
    .configureHelp({ showGlobalOptions: true })
    .option('--repo <dir>', 'the repository (default: here); `serve` takes several', collect)
    .option('--json', 'print one JSON value on stdout, and progress on stderr')
    .exitOverride();

  addSetupCommands(program);
  addTokenCommands(program);
  addRunCommands(program);
  addCodeCommands(program);
  addBatchCommand(program);
  addLearningCommands(program);
  addHealthCommands(program);
  addEvalCommands(program);
  addExperimentCommands(program);

  arrangeInGroups(program);
  addExamples(program);
  suggestSubcommands(program);
  return program;
}

/** Commander hands an unknown word to a group's default command, which can only complain of too many arguments. */
function suggestSubcommands(program: Command): void {
  for (const group of program.commands) {
    group.hook('preSubcommand', (_, chosen) => {
      const [word = '-'] = group.args;
      const isItsName = [chosen.name(), ...chosen.aliases()].includes(word);
      if (word.startsWith('-') || isItsName || chosen.registeredArguments.length > 0) return;
      (group as Suggesting).unknownCommand();
    });
  }
}
