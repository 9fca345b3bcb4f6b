import type { Command } from 'commander';
import { amount, calling, collect, commandsIn, wholeNumber } from './parts.ts';

const proposals = () => import('../commands/evals/proposals.ts');

const SPLIT = ['--split <name>', 'only the train or the test split (default: both)'] as const;
const TASK = ['--task <id>', 'only this task; may repeat', collect] as const;

export function addEvalCommands(program: Command): void {
  const evals = program
    .command('eval')
    .description('measure models and profiles on tasks from your own code and history');
  addSuiteCommands(evals);
  addRunCommands(evals);
  addImproveCommands(evals);
  addCollectCommand(program);
}

function addSuiteCommands(evals: Command): void {
  const suiteOption = ['--suite <name>', 'the suite (default: main)'] as const;
  const add = commandsIn(evals, () => import('../commands/evals/suites.ts'));

  add('mine', 'make tasks of commits whose tests fail before them and pass after; needs no model')
    .argument('[range]', "a branch, or FROM..TO (default: the target's history)")
    .option('--limit <tasks>', 'stop at this many tasks, newest first', wholeNumber(1, 100_000), 50)
    .option('--retry', 'run again the commits that proved nothing before')
    .option(...suiteOption);

  add('synth', 'make tasks by breaking the code in ways that its tests notice; needs no model')
    .argument('[ref]', 'the commit to break (default: the target)')
    .option('--limit <tasks>', 'stop when the suite has this many synthesised tasks', wholeNumber(1, 100_000), 100)
    .option(
      '--concurrency <number>',
      'test runs at once (default: one for each core, up to 8, or what a fleet can hold)',
      wholeNumber(1, 4096),
    )
    .option('--reword', "have the Memory model open each prompt with a user's bug report")
    .option('--retry', 'run again the candidates that proved nothing before')
    .option(...suiteOption);

  add('add <run>', "make a task of a run's request")
    .option('--test <file>', "a hidden test, beside the run's acceptance tests; may repeat", collect)
    .option(...suiteOption);

  add('tasks [id]', "list a suite's tasks, or print one").option(...suiteOption);

  add('remove <id>', 'take a task out of its suite; `mine` and `synth` do not bring it back').option(...suiteOption);

  evals
    .command('export')
    .description("write a suite's tasks for another harness")
    .requiredOption('--format <format>', 'harbor (a folder for each task) or swe-bench (JSON and a git bundle)')
    .requiredOption('--out <path>', 'a new folder for harbor; a new .json or .jsonl file for swe-bench')
    .option('--suite <name>', 'the suite (default: main); starter comes with Burnish')
    .option(...SPLIT)
    .option(...TASK)
    .action(calling(async () => (await import('../commands/evals/export.ts')).exportTasks));
}

function addRunCommands(evals: Command): void {
  const run = evals
    .command('run')
    .description("try a suite's tasks with one model and profile")
    .option(...SPLIT)
    .option('--model <name>', "the Coder's model; the other roles keep theirs")
    .option('--no-memory', 'recall no lessons, notes, helpers or examples')
    .option('--repeats <number>', 'trials of each task (default: 1)', wholeNumber(1, 100));
  withEvalOptions(run).action(calling(async () => (await import('../commands/evals/run.ts')).run));

  evals
    .command('show')
    .description('print an eval with its trials, or list the latest')
    .argument('[id]')
    .action(calling(async () => (await import('../commands/evals/show.ts')).show));
}

function addImproveCommands(evals: Command): void {
  const compare = evals
    .command('compare')
    .description('compare two stored evals, or run the present settings (A) against a change to them (B)')
    .argument('[evals...]', 'A and B')
    .option(...SPLIT)
    .option(...TASK)
    .option('--repeats <number>', 'trials of each task on each side (default: 1)', wholeNumber(1, 100))
    .option('--resume', 'first finish the two evals');
  withSuiteAndPace(compare)
    .optionsGroup('What differs in B:')
    .option('--memory', 'memory is off')
    .option('--model <name>', "the Coder's model");
  withArm(compare).action(calling(async () => (await import('../commands/evals/compare.ts')).compare));

  const improve = evals
    .command('improve')
    .description("have a model propose changes to the Coder's profile, and test them")
    .option('--proposals <number>', 'the most changes to try (default: 3)', wholeNumber(1, 10))
    .option('--repeats <number>', 'trials of each held-out task (default: 3)', wholeNumber(1, 100))
    .option('--train-repeats <number>', 'trials of each training task (default: 1)', wholeNumber(1, 100))
    .option('--resume <id>', 'go on with one that is unfinished');
  withSuiteAndPace(improve).action(calling(async () => (await import('../commands/evals/improve.ts')).improve));

  evals
    .command('proposals')
    .description("list proposals and promotions, or print one proposal's evidence")
    .argument('[id]')
    .action(calling(async () => (await proposals()).show));

  const add = commandsIn(evals, proposals);
  add('promote <id>', 'write a winning proposal into burnish.json');
  add('rollback [id]', 'take back a promotion (default: the latest)');
}

function addCollectCommand(program: Command): void {
  const command = program
    .command('collect')
    .description("make training data: have a suite's training split solved several times")
    .option('--samples <number>', 'samples of each task (default: 4)', wholeNumber(1, 64))
    .option('--teacher <model>', "a stronger model to sample in place of the Coder's");
  withEvalOptions(command).action(calling(async () => (await import('../commands/evals/run.ts')).collect));
}

function withSuiteAndPace(command: Command): Command {
  return command
    .option('--suite <name>', 'the suite (default: main); starter comes with Burnish')
    .option('--concurrency <number>', 'trials at once (default: 2, or what a fleet can hold)', wholeNumber(1, 4096))
    .option('--max-cost <dollars>', 'one cap for all of it, resumes included (default: limits.dailyCostUsd)', amount);
}

/** How the Coder under test differs from the present settings. */
function withArm(command: Command): Command {
  return command
    .option('--base-url <url>', "the server of the Coder's model")
    .option('--profile <name>', "the Coder's profile")
    .option('--settings <file>', 'a JSON file of settings to lay over burnish.json');
}

/** For a command that makes one eval. */
function withEvalOptions(command: Command): Command {
  return withSuiteAndPace(withArm(command))
    .option(...TASK)
    .option('--resume <id>', 'go on with one that is incomplete');
}
