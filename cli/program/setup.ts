import { type Command, Option } from 'commander';
import { DEFAULT_LIMITS } from '../../api/limits.ts';
import { calling, wholeNumber } from './parts.ts';

const MCP_EXAMPLES = `
Examples:
  claude mcp add burnish -- burnish mcp
  codex mcp add burnish -- burnish mcp
  burnish mcp --repo ~/src/shop    (the command to give any other client)`;

const sandboxOption = (help: string) => new Option('--sandbox <mode>', help).choices(['auto', 'ask', 'none']);

export function addSetupCommands(program: Command): void {
  program
    .command('init')
    .description('detect the checks and write burnish.json')
    .option('--model <name>', 'the model for all three roles, such as anthropic:NAME')
    .option('--coder <preset>', 'another agent as the Coder: claude-code, codex, opencode or aider')
    .addOption(sandboxOption('set "sandbox", also in an existing burnish.json'))
    .option('--force', 'replace an existing burnish.json')
    .action(calling(async () => (await import('../commands/init.ts')).init));

  program
    .command('doctor')
    .description('check git, the settings, the checks and the models, and say how to mend each')
    .option('--checks', 'also run the set-up, the services and the checks, as a run would')
    .action(calling(async () => (await import('../commands/doctor.ts')).doctor));

  const inAll = new Option('--concurrency <number>', 'the most runs and rivals at once; 0 leaves all to a fleet');
  addServerOptions(program.command('serve'), inAll.argParser(wholeNumber(0, 256)))
    .description('start the dashboard and the HTTP API, work through the queue, and run the nightly jobs')
    .action(calling(async () => (await import('../commands/serve.ts')).serve));

  const onEach = new Option('--concurrency <number>', 'the most jobs and rivals at once, on each worker');
  const fleet = program.command('fleet').option('--workers <number>', 'how many to start', wholeNumber(1, 64), 2);
  addServerOptions(fleet, onEach.argParser(wholeNumber(1, 256)))
    .description('try a fleet on this machine: start Valkey or Redis, a server and its workers')
    .action(calling(async () => (await import('../commands/fleet.ts')).fleet));

  program
    .command('worker')
    .description("join a server's fleet, and do its runs, gradings and episodes")
    .requiredOption('--server <url>', "the coordinator's address")
    .option('--concurrency <number>', 'the most jobs and rivals at once', wholeNumber(1, 256), 2)
    .option('--name <name>', "in lists of workers; by default the machine's, with a number")
    .option('--drain-seconds <number>', 'how long jobs under way may go on after SIGTERM', wholeNumber(0, 86_400), 25)
    .action(calling(async () => (await import('../commands/worker.ts')).worker));

  program
    .command('demo')
    .description('a day and a night, on a copy of a small shop')
    .option('--serve', 'leave the dashboard open on its runs, until Ctrl-C')
    .option('--port <number>', 'for --serve; by default any free port', wholeNumber(0, 65_535))
    .option('--live', 'use the configured model, not the script')
    .addOption(sandboxOption('for --live; by default that of your settings'))
    .option('--keep', 'keep the shop and its data, to look around afterwards')
    .action(calling(async () => (await import('../commands/demo.ts')).demo));

  program
    .command('mcp')
    .description("offer Burnish's search, gate, tests and memory to an editor or agent, over MCP on stdio")
    .addOption(new Option('--carry-out <id>', 'do the work of a request that a client has submitted').hideHelp())
    .addHelpText('after', MCP_EXAMPLES)
    .action(calling(async () => (await import('../commands/mcp.ts')).mcp));
}

function addServerOptions(command: Command, concurrency: Option): Command {
  return command
    .option('--port <number>', '0 takes any free port', wholeNumber(0, 65_535), 7878)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(concurrency.default(2))
    .option('--max-queue <number>', 'the most runs that may wait', wholeNumber(1, 1_000_000), DEFAULT_LIMITS.maxQueue)
    .option(
      '--rate-limit <number>',
      'the most POST requests a minute, for each token',
      wholeNumber(1, 1_000_000),
      DEFAULT_LIMITS.rateLimit,
    )
    .option('--drain-seconds <number>', 'how long runs under way may go on after SIGTERM', wholeNumber(0, 86_400), 25)
    .option('--no-nightly', 'keep no nightly schedule in this process')
    .option('--lock-seconds <number>', 'in a fleet, how long a silent worker keeps a job', wholeNumber(1, 3600), 15);
}
