import { z } from 'zod';
import { TOOLS } from '../../api/mcp/server.ts';
import { fieldsIn, inputTable } from './fields.ts';

const INTRODUCTION = `# MCP tools

These are the tools of \`burnish mcp\` and of a server's \`/mcp\`, described in the words that an agent is given.
[Integrate](../integrate.md#add-burnish-to-your-editor-or-agent) shows how to connect one.`;

export function mcpReference(): string[] {
  const sections = TOOLS.flatMap(({ name, description, scope, input }) => [
    `## ${name}`,
    description,
    `Over HTTP it needs the scope \`${scope}\`.`,
    inputTable(fieldsIn(z.toJSONSchema(input, { io: 'input' }))),
  ]);
  return [INTRODUCTION, ...sections];
}
