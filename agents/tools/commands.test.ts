import { describe, expect, it } from 'vitest';
import { callTool, refusal, shellWith } from '../../test/support/unit.ts';
import { run } from './commands.ts';

describe('run', () => {
  it.each([
    ['echo no; exit 3', { content: 'no\n[Exit status 3.]' }],
    ['true', { content: '(no output)\n[Exit status 0.]' }],
    ['kill -9 $$', { content: '(no output)\n[Exit status none: it was killed.]' }],
    ['yes | head -c 50000', { content: expect.stringMatching(/characters cut.*status 0, 50000 bytes of output/s) }],
    ['echo \0', refusal('NUL')],
  ])('reports how %j ended', async (command, result) => {
    expect(await callTool(run(await shellWith()), { command })).toEqual(result);
  });

  it('reports a timeout as one', async () => {
    const tool = run(await shellWith({ timeoutSeconds: 0.05 }));
    expect(await callTool(tool, { command: 'sleep 600' })).toMatchObject({ errorClass: 'Timeout' });
  });
});
