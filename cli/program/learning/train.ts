import { type Command, InvalidArgumentError, Option } from 'commander';
import { calling, wholeNumber } from '../parts.ts';

export function addTrainCommand(program: Command): void {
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
    .action(calling(async () => (await import('../../commands/learning/train.ts')).train));
}

function positiveNumber(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above zero.');
}
