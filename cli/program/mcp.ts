import { type Command, Option } from 'commander';
import { calling } from './parts.ts';

const EXAMPLES = `
Examples:
  claude mcp add burnish -- burnish mcp
  codex mcp add burnish -- burnish mcp
  burnish mcp --repo ~/src/shop    (the command to give any other client)`;

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description("offer Burnish's search, gate, tests and memory to an editor or agent, over MCP on stdio")
    .addOption(new Option('--carry-out <id>', 'do the work of a request that a client has submitted').hideHelp())
    .addHelpText('after', EXAMPLES)
    .action(calling(async () => (await import('../commands/mcp.ts')).mcp));
}
