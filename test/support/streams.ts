// Turns a complete reply into the server-sent events that the real API would send for it.

/** About as long as a few tokens. */
const PIECE = 12;

const piecesOf = (text, size) => text?.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
const written = (args) => (typeof args === 'string' ? args : JSON.stringify(args));

/** The chunks of a chat completion, as objects. `usage` is whether the request asked for it. */
function openAiChunks(body, { size = PIECE, usage = true } = {}) {
  const [{ message, finish_reason }] = body.choices;
  const head = { id: body.id ?? 'chatcmpl-1', object: 'chat.completion.chunk', created: 0, model: body.model };
  const deltas = [
    { role: 'assistant', content: '' },
    ...piecesOf(message.reasoning_content, size).map((reasoning_content) => ({ reasoning_content })),
    ...piecesOf(message.content, size).map((content) => ({ content })),
    ...piecesOf(message.refusal, size).map((refusal) => ({ refusal })),
    ...(message.tool_calls ?? []).flatMap((call, index) => [
      { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] },
      ...piecesOf(written(call.function.arguments), size).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
  return [
    ...deltas.map((delta) => ({ ...head, choices: [{ index: 0, delta, finish_reason: null }] })),
    { ...head, choices: [{ index: 0, delta: {}, finish_reason }] },
    ...(usage && body.usage ? [{ ...head, choices: [], usage: body.usage }] : []),
  ];
}

export const dataEvent = (data) => `data: ${written(data)}\n\n`;
export const namedEvent = (data) => `event: ${data.type}\n${dataEvent(data)}`;

/** A chat completion's events, each as it goes on the wire. */
export function openAiEvents(body, options = {}) {
  return [...openAiChunks(body, options), '[DONE]'].map(dataEvent);
}

/** An Anthropic message's events, each as it goes on the wire. A call's `input` may be text, to stream broken JSON. */
export function anthropicEvents({ content, stop_reason, stop_details, usage, ...rest }, { size = PIECE } = {}) {
  const blocks = content.flatMap((block, index) => {
    const { start, deltas } = streamedBlock(block, size);
    return [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
  });
  return [
    {
      type: 'message_start',
      message: { ...rest, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    { type: 'ping' },
    ...blocks,
    {
      type: 'message_delta',
      delta: { stop_reason, stop_details, stop_sequence: null },
      usage: { output_tokens: usage?.output_tokens },
    },
    { type: 'message_stop' },
  ].map(namedEvent);
}

function streamedBlock(block, size) {
  const deltasOf = (type, field, text) => piecesOf(text, size).map((piece) => ({ type, [field]: piece }));
  switch (block.type) {
    case 'text':
      return { start: { ...block, text: '' }, deltas: deltasOf('text_delta', 'text', block.text) };
    case 'tool_use': {
      // The API sends no JSON at all for a call with no arguments.
      const json = written(block.input).replace(/^\{\}$/, '');
      const deltas = [
        { type: 'input_json_delta', partial_json: '' },
        ...deltasOf('input_json_delta', 'partial_json', json),
      ];
      return { start: { ...block, input: {} }, deltas };
    }
    case 'thinking': {
      const signed = { type: 'signature_delta', signature: block.signature };
      const deltas = [...deltasOf('thinking_delta', 'thinking', block.thinking), signed];
      return { start: { ...block, thinking: '', signature: '' }, deltas };
    }
    default:
      return { start: block, deltas: [] };
  }
}

/** A response's events, each as it goes on the wire. */
export function responsesEvents(response, { size = PIECE } = {}) {
  const items = response.output.flatMap((item, output_index) => {
    const [type, text] =
      item.type === 'function_call'
        ? ['function_call_arguments', item.arguments]
        : ['output_text', item.content?.[0].text];
    const blank = {
      function_call: { arguments: '' },
      message: { content: [] },
      reasoning: { encrypted_content: null },
    };
    return [
      { type: 'response.output_item.added', output_index, item: { ...item, ...blank[item.type] } },
      ...piecesOf(text, size).map((delta) => ({
        type: `response.${type}.delta`,
        output_index,
        item_id: item.id,
        delta,
      })),
      { type: 'response.output_item.done', output_index, item },
    ];
  });
  return [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
    ...items,
    { type: `response.${response.status}`, response },
  ].map((event, sequence_number) => namedEvent({ ...event, sequence_number }));
}

/** The events for any API's reply body, as `request`, the body of the request, asked for them. */
export function eventsFor(body, request = {}) {
  if (body.output) return responsesEvents(body);
  if (!body.choices) return anthropicEvents(body);
  return openAiEvents(body, { usage: request.stream_options?.include_usage === true });
}
