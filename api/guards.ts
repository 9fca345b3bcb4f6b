import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Context } from '../app/context.ts';
import { identifyCaller } from '../app/tokens.ts';
import { messageOf, Problem, shuttingDown } from '../config/problem.ts';
import { decodeText } from '../config/text-file.ts';
import { type Caller, hasScope, type TokenScope } from '../shapes/token.ts';

declare module 'hono' {
  interface ContextVariableMap {
    /** Set by `requireScope`. */
    caller: Caller;
  }
}

const LARGEST_BODY_MB = 2;

/** How long it takes tells nothing of either. */
export function isSameSecret(given: string, secret: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

/** Lets a token with that scope pass, and leaves its owner in `c.get('caller')`. */
export function requireScope(context: Context, scope: TokenScope): MiddlewareHandler {
  return async (c, next) => {
    const token = /^Bearer +(.+)$/i.exec(c.req.header('Authorization') ?? '')?.[1];
    const caller = token && (await identifyCaller.run({ token }, context));
    if (!caller) {
      throw new Problem(
        'unauthorized',
        `The token is ${token ? 'wrong or revoked' : 'missing'}. Send "Authorization: Bearer TOKEN" with a token from ` +
          `\`burnish tokens create\`, or the server's BURNISH_TOKEN, or else the contents of the file "token" in its data folder.`,
      );
    }
    if (!hasScope(caller, scope)) {
      throw new Problem(
        'forbidden',
        `This needs the scope ${scope}, and the token "${caller.name}" has ${caller.scopes.join(' and ')}. ` +
          `On the server, \`burnish tokens create NAME --scope ${scope}\` makes one that has it.`,
      );
    }
    c.set('caller', caller);
    await next();
  };
}

/** Refuses new work once the server is on its way out. */
export function refuseWhile(isDraining: () => boolean): MiddlewareHandler {
  return async (_, next) => {
    if (isDraining()) throw shuttingDown();
    await next();
  };
}

export const limitBody: MiddlewareHandler = bodyLimit({
  maxSize: LARGEST_BODY_MB * 1024 * 1024,
  onError(c) {
    // The rest of the body is never read, so the connection cannot carry another request.
    c.header('Connection', 'close');
    throw new Problem(
      'too-large',
      `The body is larger than ${LARGEST_BODY_MB} MB. Commit long material to the repository and name its file.`,
    );
  },
});

/** Every body is JSON, whatever it is labelled (`curl -d` calls it a form) and however an editor saved it. */
export const readJson: MiddlewareHandler = async (c, next) => {
  const { method, url, headers, signal } = c.req.raw;
  if (method === 'POST') {
    const body = decodeText(new Uint8Array(await c.req.raw.arrayBuffer())).trim() || '{}';
    try {
      JSON.parse(body);
    } catch (error) {
      throw new Problem(
        'invalid',
        `The body is not valid JSON (${messageOf(error)}). Send an object, such as {"prompt": "…"}.`,
      );
    }
    c.req.raw = new Request(url, {
      method,
      body,
      signal,
      headers: { ...Object.fromEntries(headers), 'content-type': 'application/json' },
    });
  }
  await next();
};
