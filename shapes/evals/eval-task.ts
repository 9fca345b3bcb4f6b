import { z } from 'zod';
import { HiddenTests } from '../hidden-tests.ts';

export const Split = z.enum(['train', 'test']);
export type Split = z.infer<typeof Split>;

export const SynthKind = z.enum(['mutation', 'removal', 'revert', 'combination']);
export type SynthKind = z.infer<typeof SynthKind>;

export const EvalTask = z
  .object({
    id: z.string(),
    source: z.enum(['commit', 'run', 'starter', 'synth']),
    kind: SynthKind.optional().describe('How `eval synth` broke the code'),
    functions: z.array(z.string()).optional().describe('The functions that `eval synth` broke, each as FILE#NAME'),
    prompt: z.string(),
    base: z.string(),
    ...HiddenTests.shape,
    failToPass: z.array(z.string()).describe('The tests that fail at the base and pass with the solution'),
    touched: z.array(z.string()).describe('The files that the solution changes, tests aside'),
    split: Split.describe('A task of the test split is held out: nothing is tuned or trained on it'),
    runId: z.string().nullable().describe('The run that it was made from'),
    knownUntil: z.string().describe('What was learned after this time may give the answer away'),
  })
  .meta({ id: 'EvalTask' });
export type EvalTask = z.infer<typeof EvalTask>;

/** Whether tests can tell a solution. A task of `eval synth` has no hidden ones: those of its base fail. */
export function isTested({ tests, failToPass }: Pick<EvalTask, 'tests' | 'failToPass'>): boolean {
  return tests.length + failToPass.length > 0;
}
