import { z } from 'zod';

export const TOKEN_SCOPES = ['read', 'submit', 'admin', 'worker'] as const;
export const TokenScope = z.enum(TOKEN_SCOPES);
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
