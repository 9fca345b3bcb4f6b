import { z } from 'zod';
import { closedObject, oneOf } from '../validation.ts';

function isPlainUrl(text: string): boolean {
  if (!URL.canParse(text) || text.includes('*')) return false;
  const { protocol, username, password, search } = new URL(text);
  return /^https?:$/.test(protocol) && !username && !password && !search;
}

const AllowedUrl = z
  .string()
  .trim()
  .refine(
    isPlainUrl,
    'must be an http or https URL with no wildcard, password or query. It allows the paths under it.',
  );

export const DELIVERY_SETTINGS = {
  delivery: closedObject({
    /** A local branch only; that branch pushed as well; or pushed, with a pull request. */
    to: oneOf(['branch', 'remote', 'github']).default('branch'),
    remote: z
      .string()
      .trim()
      .regex(/^\w[\w./-]*$/, 'must be the name of a remote, as `git remote` lists it.')
      .default('origin'),
    /** What a request's `callbackUrl` may be. */
    callbacks: z.array(AllowedUrl).default([]),
  }).prefault({}),
  github: closedObject({
    repository: z
      .string()
      .trim()
      .regex(/^[\w-]+\/[\w.-]+$/, 'must be OWNER/NAME.')
      .optional(),
    /** Turns an issue into a request. */
    label: z.string().trim().min(1).default('burnish'),
    draft: z.boolean().default(false),
  }).prefault({}),
};
