import { z } from 'zod';
import { Problem } from '../config/problem.ts';

export const TOKEN_SCOPES = ['read', 'submit', 'admin', 'worker'] as const;
export const TokenScope = z.enum(TOKEN_SCOPES, 'must be read, submit, admin or worker.');
export type TokenScope = z.infer<typeof TokenScope>;

/** Whose token a call came with. */
export const Caller = z.object({ name: z.string(), scopes: z.array(TokenScope) }).meta({ id: 'Caller' });
export type Caller = z.infer<typeof Caller>;

export const Token = z.object({ ...Caller.shape, createdAt: z.string(), revokedAt: z.string().nullable() });
export type Token = z.infer<typeof Token>;

/** Whoever has the server's own token. */
export const ADMIN: Caller = { name: 'admin', scopes: ['admin'] };

const INCLUDES: Record<TokenScope, readonly TokenScope[]> = {
  read: ['read'],
  submit: ['read', 'submit'],
  admin: TOKEN_SCOPES,
  worker: ['worker'],
};

export function hasScope({ scopes }: Caller, needed: TokenScope): boolean {
  return scopes.some((scope) => INCLUDES[scope].includes(needed));
}

export function lacksScope({ name, scopes }: Caller, needed: TokenScope, act = 'This'): Problem {
  // Only a worker's token lacks `read`, which is asked for before it is known what else the call needs.
  const [wanted, option] = needed === 'read' ? ['read, submit or admin', 'SCOPE'] : [needed, needed];
  return new Problem(
    'forbidden',
    `${act} needs the scope ${wanted}, and the token "${name}" has ${scopes.join(' and ')}. ` +
      `On the server, \`burnish tokens create NAME --scope ${option}\` makes a token that has it.`,
  );
}
