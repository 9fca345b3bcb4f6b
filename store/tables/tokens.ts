import { and, asc, eq, isNull, sql } from 'drizzle-orm';
import { Problem } from '../../config/problem.ts';
import type { Caller, Token } from '../../shapes/token.ts';
import { type Database, durably } from '../database.ts';
import { now } from '../schema/columns.ts';
import { tokens } from '../schema.ts';

export function tokenTable(db: Database) {
  const { name, scopes, createdAt, revokedAt } = tokens;
  const shown = { name, scopes, createdAt, revokedAt };
  const isLive = (named: string) => and(eq(name, named), isNull(revokedAt));
  const revoke = (named: string): Token | undefined =>
    db.update(tokens).set({ revokedAt: now() }).where(isLive(named)).returning(shown).get();

  // Prepared once, since every call asks. Nothing is cached, so a revocation by any process holds from the next call.
  const byHash = db
    .select({ name, scopes })
    .from(tokens)
    .where(and(eq(tokens.hash, sql.placeholder('hash')), isNull(revokedAt)))
    .prepare();

  return {
    /** Nobody, if the token is unknown or revoked. */
    callerOf: async (hash: string): Promise<Caller | undefined> => byHash.get({ hash }),

    add: async (token: Caller & { hash: string }, { replace }: { replace?: boolean }): Promise<Token> =>
      durably(db, () => {
        if (replace) revoke(token.name);
        if (!db.select(shown).from(tokens).where(isLive(token.name)).get())
          return db.insert(tokens).values(token).returning(shown).get();
        throw new Problem(
          'conflict',
          `A token is already named "${token.name}". Choose another name, or add --replace to revoke that one.`,
        );
      }),

    /** Oldest first, the revoked ones too. */
    list: async (): Promise<Token[]> => db.select(shown).from(tokens).orderBy(asc(tokens.seq)).all(),

    async revoke(named: string): Promise<Token> {
      const token = durably(db, () => revoke(named));
      if (token) return token;
      throw new Problem('not-found', `No token in use is named "${named}". \`burnish tokens list\` shows them.`);
    },
  };
}
