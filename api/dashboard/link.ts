// A sign-in link ends up in logs and in the browser's history, so it holds a code that runs out, and not the token.
import { createHmac } from 'node:crypto';
import { isSameSecret } from '../guards.ts';

export const LINK_HOURS = 24;

/** The code is in the fragment, which browsers send to no server or proxy. */
export function signInLink(url: string, token: string, now = Date.now()): string {
  const link = new URL(url);
  // These stand for every address, and a browser can open neither.
  if (link.hostname === '0.0.0.0' || link.hostname === '[::]') link.hostname = 'localhost';
  link.hash = `code=${codeUntil(now + LINK_HOURS * 3600 * 1000, token)}`;
  return link.href;
}

export function isLiveCode(code: string, token: string, now = Date.now()): boolean {
  const end = Number.parseInt(code, 36);
  return end > now && isSameSecret(code, codeUntil(end, token));
}

function codeUntil(end: number, token: string): string {
  const seal = createHmac('sha256', token).update(`sign in until ${end}`).digest('hex');
  return `${end.toString(36)}-${seal.slice(0, 32)}`;
}
