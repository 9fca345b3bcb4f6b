import { z } from 'zod';
import { closedObject } from '../validation.ts';

const command = z.string().trim().min(1, 'is empty. Give a shell command, or remove the key.');
const globs = z.array(z.string().trim().min(1));
const seconds = z.number().positive().max(86_400);

const CheckCommands = closedObject({
  setup: command.optional().describe('Installs the dependencies in each new worktree'),
  format: command
    .optional()
    .describe('Formats the change before it is checked. `"$@"` in it stands for the files that the Coder changed'),
  lint: command.optional().describe('The linter. Only new violations count'),
  typecheck: command.optional().describe('The type checker. Only new violations count'),
  test: command.optional().describe('The tests'),
  build: command.optional().describe('The build, which counts as a test'),
  e2e: command.optional().describe('The end-to-end tests'),
});
export type CheckCommands = z.infer<typeof CheckCommands>;

const Service = closedObject({
  name: z.string().trim().min(1).optional().describe('What messages call it. By default its place in the list'),
  start: command.describe('Starts the server, in the foreground or as a daemon'),
  ready: command.optional().describe('Succeeds while the server can be used'),
  stop: command.optional().describe('Stops the server within 15 seconds. Whatever is left is killed'),
  readySeconds: seconds.default(60).describe('How long `ready` may fail'),
});
export type Service = z.infer<typeof Service> & { name: string };

/** A list, or an object whose keys are the names. */
const Services = z
  .preprocess(
    (value) =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.entries(value).map(([name, service]) => (typeof service === 'object' ? { name, ...service } : service))
        : value,
    z.array(Service),
  )
  .transform((services): Service[] => services.map((service, i) => ({ name: String(i + 1), ...service })));

export const Variables = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/),
  z.union([z.string(), z.number(), z.boolean()], 'must be text.').transform(String),
  { error: (issue) => (issue.code === 'invalid_key' ? 'is not the name of a variable.' : undefined) },
);

export const CheckSettings = closedObject({
  ...CheckCommands.shape,
  quick: command
    .optional()
    .describe("What the Coder's `test_runner` runs in place of `test`. It never decides an attempt"),
  relock: command
    .optional()
    .describe(
      'The set-up to run when a manifest has changed. By default the form of `setup` that updates the lockfile',
    ),
  env: Variables.optional().describe(
    "Variables for the checks, the set-up and the Coder's commands. Values may refer to Burnish's own",
  ),
  copyFiles: globs
    .optional()
    .describe('Paths or globs of untracked files to copy from your checkout. They stay out of commits'),
  services: Services.optional().describe(
    'Servers that the checks need. An object with their names as keys will do too',
  ),
  concurrency: z
    .number()
    .int()
    .positive()
    .optional()
    .describe(
      'The most runs of this repository that run whole checks at once, in all processes, or in a fleet on each worker. By default any number',
    ),
  timeoutSeconds: seconds
    .optional()
    .describe(
      'One fixed time limit for the set-up and each check. By default they follow from `limits.commandSeconds`',
    ),
  keptSetupsMb: z
    .number()
    .int()
    .min(0)
    .optional()
    .describe(
      'The most that is kept of what the set-up has made, so that it need not run again. By default 10240; 0 keeps nothing',
    ),
  frozen: globs.optional().describe("Globs of more files that count as the checks' configuration"),
  prove: z
    .boolean()
    .optional()
    .describe("Whether to run a change's new tests without its code too, to learn if it is `proven`. By default yes"),
  tolerateBaseFailures: z
    .boolean()
    .optional()
    .describe('Whether the tests that fail at the base may keep failing. By default they may'),
});
export type CheckSettings = z.infer<typeof CheckSettings>;

export function commandsIn(checks: CheckSettings): CheckCommands {
  return Object.fromEntries(Object.entries(checks).filter(([key]) => key in CheckCommands.shape));
}
