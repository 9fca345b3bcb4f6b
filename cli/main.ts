#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { VERSION } from '../config/package-file.ts';
import { messageOf, Problem } from '../config/problem.ts';
import { storageFaultIn } from '../store/faults.ts';
import { EXIT } from './command.ts';
import { printJson, progress } from './output/terminal.ts';
import { addCodeCommands } from './program/code.ts';
import { addExportCommand } from './program/export.ts';
import { addCollectCommand } from './program/improving/collect.ts';
import { addEvalCommands } from './program/improving/evals.ts';
import { addExperimentCommands } from './program/improving/experiments.ts';
import { addImproveCommands } from './program/improving/improve.ts';
import { addStatsCommand } from './program/improving/stats.ts';
import { addSuiteCommands } from './program/improving/suites.ts';
import { addTriageCommands } from './program/improving/triage.ts';
import { addLessonCommands } from './program/lessons.ts';
import { addNightlyCommand } from './program/nightly.ts';
import { addOutcomeCommands } from './program/outcomes.ts';
import { collect } from './program/parts.ts';
import { addRunCommands } from './program/runs.ts';
import { addSetupCommands } from './program/setup.ts';
import { addBatchCommand } from './program/teams/batch.ts';
import { addMcpCommand } from './program/teams/mcp.ts';
import { addScoreCommand } from './program/teams/score.ts';
import { addTrainCommand } from './program/train.ts';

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

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(storageFaultIn(error) ?? error);
}

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
  if (error instanceof Problem) progress(`burnish: ${error.message}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  if (process.argv.includes('--json')) printJson({ error: messageOf(error) });
  return EXIT.couldNotRun;
}
