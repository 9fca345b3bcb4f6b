import { Command } from 'commander';
import { VERSION } from '../../config/package-file.ts';
import { addCodeCommands } from './code.ts';
import { addExportCommand } from './export.ts';
import { addExamples } from './help/examples.ts';
import { arrangeInGroups } from './help/groups.ts';
import { suggestSubcommands } from './help/suggestions.ts';
import { addCollectCommand } from './improving/collect.ts';
import { addEvalCommands } from './improving/evals.ts';
import { addExperimentCommands } from './improving/experiments.ts';
import { addImproveCommands } from './improving/improve.ts';
import { addStatsCommand } from './improving/stats.ts';
import { addSuiteCommands } from './improving/suites.ts';
import { addTriageCommands } from './improving/triage.ts';
import { addLessonCommands } from './lessons.ts';
import { addNightlyCommand } from './nightly.ts';
import { addOutcomeCommands } from './outcomes.ts';
import { collect } from './parts.ts';
import { addRunCommands } from './runs.ts';
import { addSetupCommands } from './setup.ts';
import { addBatchCommand } from './teams/batch.ts';
import { addDeliveryCommands } from './teams/deliver.ts';
import { addMcpCommand } from './teams/mcp.ts';
import { addScoreCommand } from './teams/score.ts';
import { addTrainCommand } from './train.ts';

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
  addRunCommands(program);
  addCodeCommands(program);
  addMcpCommand(program);
  addBatchCommand(program);
  addScoreCommand(program);
  addOutcomeCommands(program);
  addDeliveryCommands(program);
  addLessonCommands(program);
  addNightlyCommand(program);
  addExportCommand(program);
  addTrainCommand(program);
  addStatsCommand(program);
  addTriageCommands(program);
  const evals = program.command('eval').description('measure models and profiles on tasks from your own history');
  addSuiteCommands(evals);
  addEvalCommands(evals);
  addImproveCommands(evals);
  addCollectCommand(program);
  addExperimentCommands(program);

  arrangeInGroups(program);
  addExamples(program);
  suggestSubcommands(program);
  return program;
}
