import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { callTool, refusal } from '../../test/support/unit.ts';
import { defineTool, failureResult } from './tool.ts';

const echo = defineTool({
  name: 'echo',
  description: 'Repeat the arguments.',
  schema: z.object({ text: z.string().min(1), times: z.coerce.number().int().optional() }),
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
    [new Problem('unavailable', 'no'), 'UnexpectedEnvironment'],
    [Object.assign(new Error('no'), { code: 'E2BIG' }), 'UnexpectedEnvironment'],
    [Object.assign(new Error('no'), { code: 'ERR_INVALID_ARG_TYPE' }), 'Unknown'],
    ['no', 'Unknown'],
  ])('classes the failure %j as %s', (error, errorClass) => {
    expect(failureResult(error)).toEqual({ content: 'Error: no', errorClass });
  });
});
