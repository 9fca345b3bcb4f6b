import { z } from 'zod';
import { closedObject } from '../validation.ts';

export const PRESET_NAMES = ['claude-code', 'codex', 'opencode', 'aider'] as const;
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
  preset: Preset.optional(),
  command: z
    .union([text, z.array(z.string()).refine(([program]) => program?.trim(), 'must start with a program.')], {
      error: 'must be a command line, or a list of arguments.',
    })
    .optional(),
  model: text.optional(),
  args: z.array(z.string()).optional(),
  name: text.optional(),
  env: z
    .array(z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable, not its value.'), {
      error: 'must be a list of the names of variables.',
    })
    .optional(),
  readablePaths: z.array(text).optional(),
  ignore: z.array(text).optional(),
})
  .refine(({ preset, command }) => !preset !== !command, 'needs either "preset" or "command", and not both.')
  .refine(
    ({ command, model, args }) => !command || !(model || args),
    '"model" and "args" are for a preset. Write them into the command.',
  );
export type CoderSetting = z.infer<typeof CoderSetting>;

/** Another agent's command line, in place of Burnish's own Coder. */
export const CODER_SETTINGS = { coder: CoderSetting.optional() };

/** These say where or what, and code may well hold the same words. */
const NO_SECRET = /(^|_)(URL|BASE|ENDPOINT|HOST|MODEL|REGION|LOCATION|PROJECT|PROFILE|VERSION|PATH|FILE|DIR|HOME)$/i;

/** The values that the agent is given and that may be keys, whatever their names. */
export function keysOfCoder(coder: CoderSetting | undefined, env: NodeJS.ProcessEnv): (string | undefined)[] {
  return (coder?.env ?? []).filter((name) => !NO_SECRET.test(name)).map((name) => env[name]);
}
