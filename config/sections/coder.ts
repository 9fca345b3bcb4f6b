import { z } from 'zod';
import { closedObject } from '../validation.ts';

const PRESET_NAMES = ['claude-code', 'codex', 'opencode', 'aider'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

const text = z.string().trim().min(1);

/** `Claude Code` and `claude` will do for `claude-code`. */
const Preset = z.preprocess(
  (name) =>
    typeof name === 'string'
      ? name
          .trim()
          .toLowerCase()
          .replace(/^claude([ _]?code)?$/, 'claude-code')
      : name,
  z.enum(PRESET_NAMES, `must be one of ${PRESET_NAMES.join(', ')}. Any other agent needs a "command".`),
);

export const CoderSetting = closedObject({
  preset: Preset.optional().describe('An agent that Burnish knows how to start'),
  command: z
    .union([text, z.array(z.string()).refine(([program]) => program?.trim(), 'must start with a program.')], {
      error: 'must be a command line, or a list of arguments.',
    })
    .optional()
    .describe('Instead of a preset: a line for `sh`, or a list of arguments'),
  model: text.optional().describe("A preset's `--model`"),
  args: z.array(z.string()).optional().describe('Further arguments for a preset'),
  name: text
    .optional()
    .describe('What statistics and datasets call it. By default the preset and model, or the program or script'),
  env: z
    .array(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable, not its value.'), {
      error: 'must be a list of the names of variables.',
    })
    .optional()
    .describe('The names of the variables to pass on. By default a preset gets one key, and a `command` none'),
  readablePaths: z
    .array(text)
    .optional()
    .describe('Files that only this agent may read in the sandbox, such as its settings'),
  ignore: z.array(text).optional().describe('More files of its own to keep out of commits, as `.gitignore` patterns'),
})
  .refine(({ preset, command }) => !preset !== !command, 'needs either "preset" or "command", and not both.')
  .refine(
    ({ command, model, args }) => !command || !(model || args),
    '"model" and "args" are for a preset. Write them into the command.',
  );
export type CoderSetting = z.infer<typeof CoderSetting>;

export const CODER_SETTINGS = {
  coder: CoderSetting.optional().describe(
    "Another agent in place of Burnish's own Coder. It needs `preset` or `command`",
  ),
};

/** These say where or what, and code may well hold the same words. */
const NO_SECRET = /(^|_)(URL|BASE|ENDPOINT|HOST|MODEL|REGION|LOCATION|PROJECT|PROFILE|VERSION|PATH|FILE|DIR|HOME)$/i;

/** The values that the agent is given and that may be keys, whatever their names. */
export function keysOfCoder(coder: CoderSetting | undefined, env: NodeJS.ProcessEnv): (string | undefined)[] {
  return (coder?.env ?? []).filter((name) => !NO_SECRET.test(name)).map((name) => env[name]);
}
