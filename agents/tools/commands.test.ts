import { describe, expect, it } from 'vitest';
import { Problem } from '../../config/problem.ts';
import { callTool, refusal, shellWith } from '../../test/support/unit.ts';
import { describeTests, run } from './commands.ts';

const CHECKS = { async followManifests() {} };

describe('run', () => {
  it.each([
    ['echo no; exit 3', { content: 'no\n[Exit status 3.]' }],
    ['true', { content: '(no output)\n[Exit status 0.]' }],
    ['kill -9 $$', { content: '(no output)\n[Exit status none: it was killed.]' }],
    [
      'yes | head -c 50000',
      {
        content: expect.stringMatching(/characters cut.*status 0, 50000 bytes of output/s),
        whole: 'y\n'.repeat(25_000).trimEnd(),
      },
    ],
  ])('reports how %j ended', async (command, result) => {
    expect(await callTool(run(await shellWith(), CHECKS), { command })).toEqual({
      ...result,
      waitedMs: expect.any(Number),
    });
  });

  it('refuses a NUL', async () => {
    expect(await callTool(run(await shellWith(), CHECKS), { command: 'echo \0' })).toEqual(refusal('NUL'));
  });

  it('says that a changed manifest could not be set up, and still runs the command that may mend it', async () => {
    const followManifests = () => Promise.reject(new Problem('invalid', 'No such package.'));
    const { content } = await callTool(run(await shellWith(), { followManifests }), { command: 'echo ran' });
    expect(content).toMatch(/^No such package.*ran\n\[Exit status 0/s);
  });

  it('reports a timeout as one', async () => {
    const tool = run(await shellWith({ timeoutSeconds: 0.05 }), CHECKS);
    expect(await callTool(tool, { command: 'sleep 600' })).toMatchObject({ errorClass: 'Timeout' });
  });
});

it('a pass in which no test ran says so', () => {
  const described = (tallies) => describeTests({ status: 'passed', command: 'npm test', tallies });
  expect(described([{ ran: 0 }])).toContain('no test ran');
  expect([described([{ ran: 0 }, { ran: 2 }]), described([])]).toEqual(['Passed: npm test', 'Passed: npm test']);
});
