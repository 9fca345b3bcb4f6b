import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { callTool, refusal } from '../../test/support/unit.ts';
import { Verdict } from '../tools/submit-review.ts';
import { argumentsOf } from './arguments.ts';
import { defineTool, failureResult, textArguments } from './tool.ts';

const echo = defineTool({
  name: 'echo',
  description: 'Repeat the arguments.',
  schema: z.object({ text: z.string().min(1), times: z.number().int().optional() }),
  run: async (args) => JSON.stringify(args),
});

describe('a tool', () => {
  it('describes its arguments without noise', () => {
    expect(echo.definition.parameters).toEqual({
      type: 'object',
      properties: { text: { type: 'string' }, times: { type: 'integer' } },
      required: ['text'],
    });
  });

  it('drops arguments that are null or unknown', async () => {
    expect(await callTool(echo, { text: 'a', times: null, why: 'b' })).toEqual({ content: '{"text":"a"}' });
  });

  it.each([
    ['{"text": "a', 'not valid JSON'],
    [' ', 'Wrong arguments for echo: text:'],
    ['null', 'expected object'],
    ['["a"]', 'expected object'],
    ['{"text": "a", "times": "many"}', 'times:'],
  ])('refuses the arguments %j', async (args, reason) => {
    expect(await callTool(echo, args)).toEqual(refusal(reason));
  });

  it.each([
    ['{"approved": "true", "comments": "[]"}', { approved: true, comments: [] }],
    ['{"approved": "False", "comments": "", "dismiss": "None"}', { approved: false, comments: [], dismiss: [] }],
    [
      '{"approved": true, "comments": [{"file": 404, "line": "1", "text": 1.10}]}',
      { comments: [{ file: '404', line: 1, text: '1.10' }] },
    ],
    ['{"approved": true, "comments": {"file": "a", "text": "b"}}', { comments: [{ file: 'a', text: 'b' }] }],
    [
      JSON.stringify(JSON.stringify({ approved: true, comments: '[{"file": "a", "line": "2", "text": "[]"}]' })),
      { comments: [{ line: 2, text: '[]' }] },
    ],
  ])('takes the arguments %s for what they can only mean', (args, meant) => {
    expect(argumentsOf({ name: 'submit_review', arguments: args }, Verdict)).toMatchObject(meant);
  });

  it.each([
    '{"approved": "yes"}',
    '{"approved": 1}',
    '{"approved": ""}',
    '{"approved": true, "comments": "Looks good"}',
    '{"approved": true, "comments": [{"file": "a", "line": "3-5", "text": "b"}]}',
    '{"approved": true, "comments": [{"file": "a", "text": {"b": 1}}]}',
  ])('does not guess at %s', (args) => {
    expect(() => argumentsOf({ name: 'submit_review', arguments: args }, Verdict)).toThrow('Wrong arguments');
  });

  it('shows a command to be approved in whatever form it would be taken', () => {
    expect(textArguments({ arguments: JSON.stringify('{"command": "rm -r x"}') })).toEqual({ command: 'rm -r x' });
    expect(textArguments({ arguments: '{"command": true}' })).toEqual({ command: 'true' });
  });

  it('runs with the value that was shown, of a key that is given twice', async () => {
    const args = '{"text": "$(rm -r x)", "text": true}';
    expect(await callTool(echo, args)).toEqual({ content: JSON.stringify(textArguments({ arguments: args })) });
  });

  it.each([
    [new Problem('unavailable', 'no'), 'UnexpectedEnvironment'],
    [Object.assign(new Error('no'), { code: 'E2BIG' }), 'UnexpectedEnvironment'],
    [Object.assign(new Error('no'), { code: 'ERR_INVALID_ARG_TYPE' }), 'Unknown'],
    ['no', 'Unknown'],
  ])('classes the failure %j as %s', (error, errorClass) => {
    expect(failureResult(error)).toEqual({ content: 'Error: no', errorClass });
  });
});
