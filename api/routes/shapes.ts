import type { Context } from 'hono';
import { z } from 'zod';
import { closedObject } from '../../config/validation.ts';

export const RunId = z.object({ id: z.string() });

export const RepoName = z.string().optional().describe("A checkout's path or folder name");

/** The query of a listing, with its own `filters`. */
export function pageQuery<Filters extends z.ZodRawShape>(filters: Filters) {
  return closedObject({
    repo: RepoName,
    limit: z.coerce.number().int().min(1).max(500).default(50),
    cursor: z.string().regex(/^\d+$/, 'must be the nextCursor of the page before.').optional(),
    ...filters,
  });
}

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export function json<Schema extends z.ZodType>(schema: Schema, description: string) {
  return { description, content: { 'application/json': { schema } } };
}

export const PATCH = { description: 'A patch for `git apply`', content: { 'text/x-diff': { schema: z.string() } } };

export function patchResponse(c: Context, patch: Buffer) {
  return c.body(new Uint8Array(patch), 200, { 'Content-Type': 'text/x-diff; charset=utf-8' });
}
