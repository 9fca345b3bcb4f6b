#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_LIMITS } from '../api/limits.ts';
import { VERSION } from '../config/package-file.ts';
import { messageOf, Problem } from '../config/problem.ts';
import { storageFaultIn } from '../store/faults.ts';
import { EXIT, type Result } from './command.ts';
import { printJson, printLine, progress } from './output/terminal.ts';

const program = new Command('burnish')
  .description("A coding pipeline that gets better at a team's code with every commit.")
  .version(VERSION)
  .showHelpAfterError('Add --help for the usage.')
  .configureHelp({ showGlobalOptions: true })
  .option('--repo <dir>', 'the repository (default: here); `serve` takes several', collect)
  .option('--json', 'print one JSON value on stdout, and progress on stderr')
  .exitOverride();

// Each command is loaded only when it is called, so that none pays for another's libraries.
program
  .command('init')
  .description('detect the checks and write burnish.json')
  .option('--model <name>', 'the model for all three roles, such as anthropic:NAME')
  .option('--force', 'replace an existing burnish.json')
  .action(calling(async () => (await import('./commands/init.ts')).init));

program
  .command('doctor')
  .description('check git, the settings, the checks and the models, and say how to mend each')
  .option('--checks', 'also run the set-up, the services and the checks, as a run would')
  .action(calling(async () => (await import('./commands/doctor.ts')).doctor));

program
  .command('run')
  .description('carry out one request in the foreground')
  .argument('[request]', 'what to build, or with --continue what to tell the Coder; - reads standard input')
  .option('--base <ref>', 'the commit to start from (default: the tip of the target)')
  .option('--acceptance <file>', 'a test file that must fail now and pass after; may repeat', collect)
  .option('--allow-lost-tests', 'let the change remove or skip existing tests')
  .option('--allow-check-changes', "let the change alter the checks' configuration, or add blanket suppressions")
  .option('--debug', 'have the Coder work from hypotheses and logged evidence')
  .option('--continue <id>', 'answer, follow up on or resume an earlier run')
  .action(calling(async () => (await import('./commands/run.ts')).run));

program
  .command('show')
  .description('print a run, or list the latest')
  .argument('[id]')
  .option('--diff', 'print its patch')
  .option('--trace', 'print its model calls, tool calls and checks')
  .action(calling(async () => (await import('./commands/show.ts')).show));

program
  .command('refresh')
  .description("rebase a run's branch and check it again; needs no model")
  .argument('<id>')
  .option('--onto <ref>', 'the new base (default: the tip of the target)')
  .action(calling(async () => (await import('./commands/refresh.ts')).refresh));

program
  .command('review')
  .description('find the functions of a change that repeat existing code; needs no model')
  .option('--base <ref>', 'the code that the change joins (default: HEAD)')
  .option('--head <ref>', 'the change (default: your files as they are, committed or not)')
  .addOption(new Option('--staged', 'review what `git commit` would commit').conflicts('head'))
  .option('--tests', 'check tests too')
  .addOption(new Option('--format <format>', 'the form of the report').choices(['text', 'json', 'sarif']))
  .action(calling(async () => (await import('./commands/review.ts')).review));

program
  .command('search')
  .description('find code by what it does')
  .argument('<query...>')
  .option('--ref <ref>', 'the commit to search (default: your files as they are)')
  .option('--limit <number>', 'the most results', wholeNumber(1, 100), 10)
  .action(calling(async () => (await import('./commands/search.ts')).search));

program
  .command('index')
  .description('bring the index up to date; the other commands do so by themselves')
  .option('--ref <ref>', 'the commit to index (default: your files as they are)')
  .option('--rebuild', 'first forget all that was indexed for this repository')
  .action(calling(async () => (await import('./commands/index.ts')).index));

program
  .command('drift')
  .description('list the functions that changed much, vanished or became duplicates since a commit')
  .requiredOption('--since <ref>', 'the commit to compare with')
  .option('--head <ref>', 'the later state (default: your files as they are)')
  .action(calling(async () => (await import('./commands/drift.ts')).drift));

program
  .command('serve')
  .description('start the HTTP API and work through the queue')
  .option('--port <number>', '0 takes any free port', wholeNumber(0, 65_535), 7878)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--concurrency <number>', 'the most runs at once', wholeNumber(1, 256), 2)
  .option('--max-queue <number>', 'the most runs that may wait', wholeNumber(1, 1_000_000), DEFAULT_LIMITS.maxQueue)
  .option(
    '--rate-limit <number>',
    'the most POST requests a minute',
    wholeNumber(1, 1_000_000),
    DEFAULT_LIMITS.rateLimit,
  )
  .option('--drain-seconds <number>', 'how long runs under way may go on after SIGTERM', wholeNumber(0, 86_400), 25)
  .action(calling(async () => (await import('./commands/serve.ts')).serve));

program
  .command('demo')
  .description('a day in the life, on a copy of a small shop')
  .option('--live', 'use the configured model, not the script')
  .option('--keep', 'keep the shop and its data, to look around afterwards')
  .action(calling(async () => (await import('./commands/demo.ts')).demo));

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(storageFaultIn(error) ?? error);
}

function calling<Options>(load: () => Promise<(options: Options, argument?: string) => Promise<Result | undefined>>) {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals();
    const result = await (await load())(options as Options, this.args.length > 0 ? this.args.join(' ') : undefined);
    if (!result) return;
    if (options.json) printJson(result.json);
    else if (typeof result.text === 'string') printLine(result.text);
    else process.stdout.write(result.text);
    process.exitCode = result.exitCode ?? EXIT.done;
  };
}

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
  if (error instanceof Problem) progress(`burnish: ${error.message}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  if (process.argv.includes('--json')) printJson({ error: messageOf(error) });
  return EXIT.couldNotRun;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function wholeNumber(least: number, most: number) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
