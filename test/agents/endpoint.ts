// A scripted model for real agents, in the three protocols that they speak.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { anthropicEvents, namedEvent } from '../support/streams.ts';

/**
 * Has an agent write one file and sum up, as `changeFor` says for the text of its request. It also stands as the
 * agent's proxy and forwards nothing, so `refused` lists the other hosts that the agent asked for.
 */
export async function agentEndpoint(changeFor) {
  const [keys, refused] = [new Set(), new Set()];
  const server = createServer(async (incoming, response) => {
    const protocol = PROTOCOLS[incoming.url.split('?')[0]];
    if (!protocol) return response.writeHead(404).end();
    keys.add(incoming.headers['x-api-key'] ?? incoming.headers.authorization?.replace('Bearer ', ''));
    const body = await json(incoming);
    const reply = protocol(body, changeFor(JSON.stringify(body.messages ?? body.input)));
    const isStream = Array.isArray(reply);
    response.writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' });
    return response.end(isStream ? reply.join('') : JSON.stringify(reply));
  });
  server.on('connect', (incoming, socket) => {
    refused.add(incoming.url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, keys, refused };
}

const commandFor = ({ file, content }) => `cat > ${file} <<'END'\n${content}END`;
const usage = { input_tokens: 10, output_tokens: 10, total_tokens: 20 };

const PROTOCOLS = {
  '/v1/messages'({ model, messages, tools = [] }, change) {
    const shell = tools.find(({ name }) => /^bash$/i.test(name));
    const isDone = !shell || messages.some(({ role }) => role === 'assistant');
    const input = { command: commandFor(change), description: 'Write the file' };
    const block = isDone
      ? { type: 'text', text: `Summary: ${change.summary}` }
      : { type: 'tool_use', id: 'toolu_1', name: shell.name, input };
    const stop_reason = isDone ? 'end_turn' : 'tool_use';
    return anthropicEvents({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model,
      content: [block],
      stop_reason,
      usage,
    });
  },

  '/v1/responses'({ input }, change) {
    const content = [{ type: 'output_text', text: `Summary: ${change.summary}` }];
    const written = JSON.stringify({ cmd: commandFor(change), login: false });
    const item = input.some(({ type }) => type === 'function_call_output')
      ? { type: 'message', id: 'msg_1', role: 'assistant', content }
      : { type: 'function_call', call_id: 'call_1', name: 'exec_command', arguments: written };
    return [
      { type: 'response.created', response: { id: 'resp_1' } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'resp_1', usage } },
    ].map(namedEvent);
  },

  // Aider's "whole" format: a file's name, then all of its text.
  '/v1/chat/completions'({ model }, { file, content, summary }) {
    const message = { role: 'assistant', content: `${file}\n\`\`\`\n${content}\`\`\`\n\nSummary: ${summary}` };
    const choices = [{ index: 0, message, finish_reason: 'stop' }];
    return { id: 'chat_1', object: 'chat.completion', created: 0, model, choices };
  },
};
