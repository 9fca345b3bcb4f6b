import { z } from 'zod';
import type { Checks } from '../../workspace/checks/checks.ts';
import { clip } from '../../workspace/shell/clip.ts';
import type { Shell } from '../../workspace/shell/shell.ts';
import { describeFailedCheck } from '../feedback.ts';
import { defineTool, type Tool } from '../loop/tool.ts';

const SHOWN_OUTPUT = 10_000;

export function run(shell: Shell): Tool {
  return defineTool({
    name: 'run',
    description: "Run a shell command in the project's root. It gets no input, and what it leaves running is ended.",
    schema: z.object({
      command: z
        .string()
        .min(1)
        .refine((command) => !command.includes('\0'), 'holds a NUL character'),
    }),
    replayable: false,
    async run({ command }) {
      const { exitCode, timedOut, output, outputBytes } = await shell(command);
      const shown = clip(output, SHOWN_OUTPUT) || '(no output)';
      const size = output.length > SHOWN_OUTPUT ? `, ${outputBytes} bytes of output` : '';
      if (timedOut) return { content: `${shown}\n[Timed out, and was ended${size}.]`, errorClass: 'Timeout' };
      return `${shown}\n[Exit status ${exitCode ?? 'none: it was killed'}${size}.]`;
    },
  });
}

export function testRunner(checks: Checks): Tool {
  return defineTool({
    name: 'test_runner',
    description: "Run the project's tests. filter is a test file or a test name.",
    schema: z.object({ filter: z.string().optional() }),
    async run({ filter }) {
      const result = await checks.run('test', { on: 'work', filter });
      if (result.status === 'passed') return `Passed: ${result.command}`;
      return { content: describeFailedCheck(result), ...(result.timedOut && { errorClass: 'Timeout' }) };
    },
  });
}
