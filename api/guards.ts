import { createHash, timingSafeEqual } from 'node:crypto';
import type { Context as HttpContext, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Context } from '../app/context.ts';
import { identifyCaller } from '../app/tokens.ts';
import { messageOf, Problem, shuttingDown } from '../config/problem.ts';
import { decodeText } from '../config/text-file.ts';
import { ADMIN, type Caller, hasScope, lacksScope, type TokenScope } from '../shapes/token.ts';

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
    const caller = c.get('caller') ?? (await identify(c, context));
    if (!hasScope(caller, scope)) throw lacksScope(caller, scope);
    c.set('caller', caller);
    await next();
  };
}

async function identify(c: HttpContext, context: Context): Promise<Caller> {
  const token = /^Bearer +(.+)$/i.exec(c.req.header('Authorization') ?? '')?.[1];
  const caller = token && (await identifyCaller.run({ token }, context));
  if (caller) return caller;
  throw new Problem(
    'unauthorized',
    `The token is ${token ? 'wrong' : 'missing'}. Send "Authorization: Bearer TOKEN" with a named token that is not revoked, ` +
      `or the server's BURNISH_TOKEN, or else the contents of the file "token" in its data folder.`,
  );
}

/** An answer that comes bit by bit can outlast its token. It is then broken off, so that it cannot pass for whole. */
export function breakOffIfRevoked(context: Context): MiddlewareHandler {
  return async (c, next) => {
    await next();
    if (!c.res.ok || c.get('caller') === ADMIN || !c.res.body) return;
    const whileValid = new TransformStream({
      async transform(chunk, controller) {
        await identify(c, context).catch((error: unknown) => {
          if (!(error instanceof Problem && error.kind === 'unauthorized')) throw error;
          // Only the server's log gets this.
          throw new Problem('unauthorized', `Broke off ${c.req.path}: the token "${c.get('caller').name}" is revoked.`);
        });
        controller.enqueue(chunk);
      },
    });
    c.res = new Response(c.res.body.pipeThrough(whileValid), c.res);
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
