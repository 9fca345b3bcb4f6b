import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { link, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, Problem } from '../problem.ts';
import { readTextFile } from '../text-file.ts';
import { NAMED_TOKEN } from './lookalikes.ts';

export function newNamedToken(): string {
  return `burnish_${randomBytes(24).toString('hex')}`;
}

export function hashOfToken(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

export function tokenFile(home: string): string {
  return path.join(home, 'token');
}

/** The API's token: `BURNISH_TOKEN`, else the one generated at the first start. */
export async function readToken(home: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return env.BURNISH_TOKEN?.trim() || (await readTextFile(tokenFile(home)))?.trim() || undefined;
}

export async function ensureToken(home: string, env: NodeJS.ProcessEnv): Promise<{ token: string; isNew: boolean }> {
  const existing = await readToken(home, env);
  if (existing?.match(NAMED_TOKEN)) {
    throw new Problem(
      'invalid',
      "The server's own token is a named token, which would make an admin of whoever has that. Unset BURNISH_TOKEN, or give it another secret.",
    );
  }
  if (existing) return { token: existing, isNew: false };

  const token = randomBytes(24).toString('hex');
  const file = tokenFile(home);
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${token}\n`, { mode: 0o600 });
  try {
    // A link appears whole and fails if the file exists, so two servers that start together agree on one token.
    await link(draft, file);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    const winner = await readToken(home, env);
    if (winner) return { token: winner, isNew: false };
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
  return { token, isNew: true };
}
