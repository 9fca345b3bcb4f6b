import { z } from 'zod';

const Table = z.record(z.string(), z.unknown());
const Requirements = z.array(z.string());
const GroupEntry = z.union([z.string(), z.object({ 'include-group': z.string() })]);

/** The parts of pyproject.toml that decide what is installed and run. */
export const Pyproject = z.object({
  'build-system': Table.optional(),
  project: z
    .object({
      dependencies: Requirements.optional(),
      'optional-dependencies': z.record(z.string(), Requirements).optional(),
    })
    .optional(),
  'dependency-groups': z.record(z.string(), z.array(GroupEntry)).optional(),
  tool: z
    .object({
      ruff: Table.optional(),
      mypy: Table.optional(),
      pytest: Table.optional(),
      uv: z.object({ workspace: Table.optional(), 'dev-dependencies': Requirements.optional() }).optional(),
      poetry: z
        .object({
          dependencies: Table.optional(),
          'dev-dependencies': Table.optional(),
          group: z.record(z.string(), z.object({ dependencies: Table.optional() })).optional(),
        })
        .optional(),
    })
    .optional(),
});
export type Pyproject = z.infer<typeof Pyproject>;
