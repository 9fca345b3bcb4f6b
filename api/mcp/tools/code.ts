import { z } from 'zod';
import { describeTests, testsRun } from '../../../agents/tools/commands.ts';
import { MOST_FOUND, presentFound } from '../../../agents/tools/vector-search.ts';
import { searchCode } from '../../../app/code/search.ts';
import { runTests } from '../../../app/code/tests.ts';
import { closedObject } from '../../../config/validation.ts';
import { FoundCode } from '../../../shapes/brief.ts';
import { CheckResult } from '../../../shapes/check.ts';
import { clip } from '../../../workspace/shell/clip.ts';
import { defineMcpTool, READS } from '../tool.ts';

const MOST_FAILURES = 20;
const SHOWN_OUTPUT = 4000;

export const vectorSearch = defineMcpTool({
  name: 'vector_search',
  title: 'Find existing code',
  scope: 'read',
  description:
    'Find existing code in this repository by what it does, uncommitted work included. Call it before you write a function, and reuse what it finds.',
  annotations: READS,
  input: closedObject({
    query: z
      .string('is missing. Say what the code does.')
      .trim()
      .min(1, 'is blank. Say what the code does.')
      .describe('What the code does, such as "round money to cents", or its name'),
  }),
  output: z.object({ results: z.array(FoundCode) }),
  async run({ query }, call) {
    const { results, text } = presentFound(await searchCode.run({ query, limit: MOST_FOUND }, call));
    return { text, data: { results } };
  },
});

export const testRunner = defineMcpTool({
  name: 'test_runner',
  title: 'Run the tests',
  scope: 'submit',
  description:
    "Run the project's tests on a copy of the files as they are saved, in Burnish's sandbox, and get each failure with its test, file and line. The first call also installs the dependencies.",
  annotations: READS,
  input: runTests.input,
  output: CheckResult.pick({
    status: true,
    command: true,
    exitCode: true,
    timedOut: true,
    failures: true,
    output: true,
  }).extend({ ran: z.number().int().optional().describe('How many tests ran, where the runner says') }),
  async run(input, call) {
    const onCheck = (name: string) =>
      call.onProgress(name === 'setup' ? 'Installing the dependencies' : 'Running the tests');
    call.onProgress('Copying the checkout');
    const result = await runTests.run(input, { ...call, onCheck });
    const shown = { failures: result.failures.slice(0, MOST_FAILURES), output: clip(result.output, SHOWN_OUTPUT) };
    return { text: describeTests(result), data: { ...result, ...shown, ran: testsRun(result) } };
  },
});
