import { existsSync } from 'node:fs';
import { serveStatic } from '@hono/node-server/serve-static';
import type { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { packageFile } from '../../config/package-file.ts';
import { Problem } from '../../config/problem.ts';

/** The paths of web/app.tsx. Any other stays a problem response, as clients of the API expect. */
const PAGES = ['/', '/requests/*', '/learning/*', '/health/*', '/datasets/*'];

/** The dashboard's own files and the API, and nothing else. Trusted Types make the browser refuse text as markup. */
export const CONTENT_SECURITY_POLICY = {
  defaultSrc: ["'none'"],
  scriptSrc: ["'self'"],
  styleSrc: ["'self'"],
  imgSrc: ["'self'"],
  connectSrc: ["'self'"],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
  requireTrustedTypesFor: ["'script'"],
};

/** The files hold no records, so they need no token. */
export function addPages(app: OpenAPIHono): void {
  const root = packageFile('dist', 'web');
  if (!existsSync(root)) {
    app.on('GET', PAGES, () => {
      throw new Problem('unavailable', 'The dashboard is not built. Run `npm run setup`, and start the server again.');
    });
    return;
  }
  app.on('GET', PAGES, cached('no-cache'), serveStatic({ root, path: 'index.html' }));
  // An asset's name holds a hash of its content.
  app.get('/assets/*', cached('public, max-age=31536000, immutable'), serveStatic({ root, precompressed: true }));
}

function cached(policy: string): MiddlewareHandler {
  return async (c, next) => {
    await next();
    if (c.res.ok) c.header('Cache-Control', policy);
  };
}
