import { z } from 'zod';
import { closedObject } from '../validation.ts';

const command = z.string().trim().min(1, 'is empty. Give a shell command, or remove the key.');
const globs = z.array(z.string().trim().min(1));
const seconds = z.number().positive().max(86_400);

const CheckCommands = closedObject({
  setup: command.optional(),
  lint: command.optional(),
  typecheck: command.optional(),
  test: command.optional(),
  build: command.optional(),
  e2e: command.optional(),
});
export type CheckCommands = z.infer<typeof CheckCommands>;

const Service = closedObject({
  name: z.string().trim().min(1).optional(),
  start: command,
  ready: command.optional(),
  stop: command.optional(),
  readySeconds: seconds.default(60),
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
  quick: command.optional(),
  relock: command.optional(),
  env: Variables.optional(),
  copyFiles: globs.optional(),
  services: Services.optional(),
  concurrency: z.number().int().positive().optional(),
  timeoutSeconds: seconds.optional(),
  frozen: globs.optional(),
  tolerateBaseFailures: z.boolean().optional(),
});
export type CheckSettings = z.infer<typeof CheckSettings>;

export function commandsIn(checks: CheckSettings): CheckCommands {
  return Object.fromEntries(Object.entries(checks).filter(([key]) => key in CheckCommands.shape));
}
