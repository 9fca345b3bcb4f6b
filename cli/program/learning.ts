import { type Command, InvalidArgumentError, Option } from 'commander';
import { DATASET_FORMATS } from '../../config/sections/datasets.ts';
import { addLessonCommands } from './lessons.ts';
import { calling, collect, wholeNumber } from './parts.ts';

export function addLearningCommands(program: Command): void {
  addLessonCommands(program);

  program
    .command('verdict')
    .description("accept or reject a run's change")
    .argument('<id>')
    .argument('<verdict>', 'accept or reject')
    .argument('[reason...]', 'as --reason')
    .option('--reason <text>', 'say why, and Burnish learns from it')
    .action(calling(async () => (await import('../commands/learning/verdict.ts')).verdict));

  program
    .command('learn')
    .description('propose lessons from the review comments of past pull requests; needs GitHub')
    .option('--limit <count>', 'look at this many of the newest comments', wholeNumber(1, 10_000), 500)
    .action(calling(async () => (await import('../commands/learning/learn.ts')).learn));

  program
    .command('score')
    .description('reward commits that people or other agents made; needs no model')
    .argument('<range>', 'FROM..TO, or one commit')
    .option('--limit <count>', 'check at most this many, the newest that have no score', wholeNumber(1, 1_000_000), 500)
    .option('--retry', 'try again the commits whose checks could not run')
    .option('--allow-lost-tests', 'let unmerged commits too remove or skip tests')
    .option('--allow-check-changes', "let unmerged commits too alter the checks' configuration, or add suppressions")
    .action(calling(async () => (await import('../commands/learning/score.ts')).score));

  program
    .command('nightly')
    .description('run the nightly jobs now, and print the report')
    .option(
      '--only <job>',
      'index, documents, outcomes, corrections, lessons, triage, tasks, datasets, train, prune or backup; may repeat',
      collect,
    )
    .action(calling(async () => (await import('../commands/learning/nightly.ts')).nightly));

  program
    .command('export')
    .description('write a dataset for a trainer, and its card')
    .requiredOption('--format <format>', DATASET_FORMATS.join(', '))
    .requiredOption('--out <file>', 'the file to write')
    .option('--csv', 'write rewards as CSV (default: when the file ends in .csv)')
    .option(
      '--view <view>',
      "patch: whole patches; step: recorded tool calls; episode: for grpo, only each task's words (default: step for SFT, else patch)",
    )
    .option('--role <role>', 'whose work: coder, reviewer or memory (default: coder)')
    .option('--source <source>', 'run; commit, for those that `score` rewarded; or task, for grpo (default: all)')
    .option('--suite <name>', "for grpo: only this suite's tasks, which may be starter (default: all of your own)")
    .option('--split <split>', 'only the train or the test side; held-out tasks are exported only with test')
    .option('--test-share <share>', 'the share of requests in the test split (default: datasets.testShare)')
    .option('--max-tokens <count>', 'trim or drop longer rows', wholeNumber(1, 100_000_000))
    .option('--since <date>', 'only requests made from this day (UTC) or time on')
    .option('--until <date>', 'only requests made up to and including this day or time')
    .option('--model <name>', 'only what this model wrote')
    .option('--min-reward <reward>', 'only attempts with at least this reward')
    .option('--proven', 'only work that its own tests, or hidden ones, prove')
    .option('--paths <glob>', 'only changes to these files, or with !GLOB to others; may repeat', collect)
    .option('--include-bots', "keep bots' commits")
    .option('--include-chores', 'keep commits that are chores, or change no code')
    .option('--allow-leaks', "keep the rows that may show a held-out task's answer (default: datasets.allowLeaks)")
    .option('--all-repos', 'every repository that has runs (default: this one)')
    .action(calling(async () => (await import('../commands/learning/export.ts')).exportCommand));

  program
    .command('train')
    .description("fit a LoRA adapter to this repository's runs; needs Python")
    .option('--method <name>', 'dpo (the default), kto or sft')
    .option('--model <name>', 'the model to train: its folder, or its name on the Hugging Face Hub')
    .addOption(new Option('--view <view>', 'patch or step (default: as for `export`)').conflicts('data'))
    .option('--data <file>', "train on this export (default: export the repository's data)")
    .option('--held-out <file>', 'with --data: measure on this export (default: a fifth of its requests)')
    .option('--out <dir>', "a new folder for the adapter (default: under Burnish's data)")
    .option('--python <path>', "an interpreter that has the trainer's packages (default: install them once)")
    .option('--epochs <n>', 'passes over the data (default: 1)', positiveNumber)
    .option('--learning-rate <n>', 'the rate at the first step (default: 0.0001)', positiveNumber)
    .option('--batch-size <n>', 'rows in each step (default: 4)', wholeNumber(1, 4096))
    .option('--max-tokens <n>', 'drop longer rows (default: 8192)', wholeNumber(1, 10_000_000))
    .option('--min-rows <n>', 'refuse to train on fewer rows (default: 10)', wholeNumber(1, 10_000_000))
    .action(calling(async () => (await import('../commands/learning/train.ts')).train));
}

function positiveNumber(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above zero.');
}
