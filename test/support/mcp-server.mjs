// An MCP server for the Coder to use. It writes its own id and that of a child to the file that its argument names.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const [notes] = process.argv.slice(2);
const child = spawn('sleep', ['600'], { stdio: 'ignore' });
appendFileSync(notes, `${process.pid}\n${child.pid}\n`);
console.log('A line of logging where it does not belong');

const server = new McpServer({ name: 'tracker', version: '1' });
const add = (name, description, inputSchema, run) =>
  server.registerTool(name, { description, inputSchema }, async (args) => ({
    content: [{ type: 'text', text: await run(args) }],
  }));

add('get_ticket', 'Read a ticket.', { number: z.number(), field: z.string().nullish() }, JSON.stringify);
add('environment', 'Show the variables.', {}, () => JSON.stringify(process.env));
add('flood', 'Answer at length.', { bytes: z.number() }, ({ bytes }) => 'word\n'.repeat(bytes / 5));
add('hang', 'Never answer.', {}, () => new Promise(() => appendFileSync(notes, 'hanging\n')));
add('crash', 'Die.', {}, () => new Promise(() => process.stderr.write('Out of memory', () => process.exit(3))));
for (let i = 0; i < 200; i++) add(`report_${i}`, `Make report ${i}.`, {}, () => '');
await server.connect(new StdioServerTransport());
