import { Problem } from '../../config/problem.ts';

/** The URL that routes are appended to. It may have a path, for a server behind a proxy. */
export function baseUrlOf(written: string): string {
  const url = URL.canParse(written.trim()) ? new URL(written.trim()) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Problem(
      'invalid',
      `"${written}" is not a server's URL. Give it with its scheme, such as http://127.0.0.1:7878.`,
    );
  }
  if (url.username || url.password) {
    throw new Problem('invalid', "The server's URL holds a login. Leave it out, and set BURNISH_TOKEN.");
  }
  return url.origin + url.pathname.replace(/(\/v1)?\/*$/, '');
}

export function authorizationOf(written: string | undefined): string {
  const token = written?.trim();
  if (token && /^[ -~]+$/.test(token)) return `Bearer ${token}`;
  const fault = token ? 'The token has a character that HTTP cannot carry' : 'The server needs a token';
  throw new Problem('unauthorized', `${fault}. ${WHERE_THE_TOKEN_IS}`);
}

export const WHERE_THE_TOKEN_IS =
  'Set BURNISH_TOKEN to a token from `burnish tokens create`, or the server\'s own BURNISH_TOKEN, or else to the contents of the file "token" in its data folder.';
