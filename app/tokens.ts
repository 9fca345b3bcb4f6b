import { z } from 'zod';
import { Problem } from '../config/problem.ts';
import { hashOfToken, newNamedToken } from '../config/secrets/token.ts';
import { closedObject } from '../config/validation.ts';
import { ADMIN, Caller, hasScope, TOKEN_SCOPES, Token, TokenScope } from '../shapes/token.ts';
import { defineOperation } from './operation.ts';

/** With no colon, so that none can pass for a maker that is no token, such as `github:ada`. */
const TokenName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, 'must be up to 64 lower-case letters, digits, dots, dashes and underscores.')
  .refine((name) => name !== ADMIN.name, "is the name of the server's own token. Choose another.");

export const createToken = defineOperation({
  name: 'createToken',
  input: closedObject({
    name: TokenName,
    scopes: z.array(TokenScope).min(1),
    replace: z.boolean().optional().describe('Revokes the token that has this name, if one has'),
  }),
  output: Token.extend({ token: z.string().describe('The secret, which is not kept') }),
  async run({ name, scopes, replace }, { store }) {
    const token = newNamedToken();
    const distinct = TOKEN_SCOPES.filter((scope) => scopes.includes(scope));
    return { ...(await store.tokens.add({ name, scopes: distinct, hash: hashOfToken(token) }, { replace })), token };
  },
});

export const listTokens = defineOperation({
  name: 'listTokens',
  input: closedObject({ all: z.boolean().optional().describe('The revoked ones too') }),
  output: z.object({ items: z.array(Token) }),
  run: async ({ all }, { store }) => ({
    items: (await store.tokens.list()).filter(({ revokedAt }) => all || !revokedAt),
  }),
});

export const revokeToken = defineOperation({
  name: 'revokeToken',
  input: closedObject({ name: z.string() }),
  output: Token,
  async run({ name }, { store }) {
    if (name !== ADMIN.name) return store.tokens.revoke(name);
    throw new Problem(
      'invalid',
      `"${name}" is the server's own token. To replace it, change BURNISH_TOKEN or delete the file "token" in the data folder, and restart the server.`,
    );
  },
});

export const identifyCaller = defineOperation({
  name: 'identifyCaller',
  input: z.object({ token: z.string() }),
  output: Caller.optional(),
  async run({ token }, { store, adminTokenHash }) {
    // Comparing hashes takes a time that tells nothing of the secrets.
    const hash = hashOfToken(token);
    return hash === adminTokenHash ? ADMIN : store.tokens.callerOf(hash);
  },
});

export const getCaller = defineOperation({
  name: 'getCaller',
  input: z.object({}),
  output: Caller,
  run: async (_, { caller = ADMIN }) => ({
    ...caller,
    scopes: TOKEN_SCOPES.filter((scope) => hasScope(caller, scope)),
  }),
});
