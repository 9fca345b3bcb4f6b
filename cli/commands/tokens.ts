import { createToken, listTokens, revokeToken } from '../../app/tokens.ts';
import { validate } from '../../config/validation.ts';
import type { CommonOptions } from '../command.ts';
import { command } from '../context.ts';
import { progress } from '../output/terminal.ts';
import { minuteOf, table } from '../output/words.ts';

export const create = command(createToken, {
  input: ({ scope, replace }: CommonOptions & { scope: string[]; replace?: boolean }, name) =>
    validate(createToken.input, { name, scopes: scope.flatMap((each) => each.split(',')), replace }, 'Invalid token'),
  text({ name, scopes, token }) {
    // Only the secret is on stdout, for `TOKEN=$(burnish tokens create …)`.
    progress(`Made the token "${name}" (${scopes.join(', ')}). Keep it now: it is not shown again.`);
    return token;
  },
});

export const list = command(listTokens, {
  input: ({ all }: CommonOptions & { all?: boolean }) => ({ all }),
  text({ items }, { all }) {
    if (items.length === 0) return 'There is no named token. `burnish tokens create NAME --scope SCOPE` makes one.';
    const rows = items.map(({ name, scopes, createdAt, revokedAt }) => [
      name,
      scopes.join(', '),
      minuteOf(createdAt),
      minuteOf(revokedAt ?? ''),
    ]);
    return table([['NAME', 'SCOPES', 'MADE (UTC)', all ? 'REVOKED' : ''], ...rows]);
  },
});

export const revoke = command(revokeToken, {
  input: (_, name) => ({ name }),
  text: ({ name }) => `Revoked the token "${name}".`,
});
