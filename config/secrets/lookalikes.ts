// Text that has the form of a secret, whoever it belongs to. Every search here takes linear time.
import { isStandIn, isStock, isWords } from './guessable.ts';

export interface Stretch {
  start: number;
  end: number;
}

/** What `burnish tokens create` makes. Only its hash is kept, so it has to be known by its form. */
export const NAMED_TOKEN = /burnish_[a-f0-9]{48}/g;

/** Between the lines of a key there may be line numbers, quotes, escapes or a header. */
const KEY_GAP = '(?:(?!-----)[^]){0,120}?';
const KEY_KIND = '[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----';

/**
 * What follows a prefix is either bounded or consumed by the match.
 * JWTs are left out, because tests and public configuration are full of harmless ones that the Coder must be able to edit.
 */
const KEY_FORMATS = Object.values({
  // Some part of a key mixes letters and digits. No part of the CSS class `sk-folding-cube-2` does.
  openAiAndAnthropic: /\bsk-(?=[\w-]{0,200}(?:[A-Za-z]\d[A-Za-z\d]|\d[A-Za-z][A-Za-z\d]))[\w-]{32,}/g,
  burnish: NAMED_TOKEN,
  gitHub: /\b(?:gh[opsur]_[A-Za-z0-9]{36,}|github_pat_\w{40,})/g,
  gitLab: /\bgl(?:pat|dt|rt|ptt|oas|soat|cbt)-[\w-]{20,}(?:\.\w{2}\.\w{9}\b)?/g,
  aws: /\bA[KS]IA[A-Z0-9]{16}\b/g,
  google: /\b(?:AIza[\w-]{35,}|GOCSPX-[\w-]{28,}|ya29\.[\w-]{50,})/g,
  slack: /\b(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{20,}/g,
  // Starting with the look behind would make the search for any key four times as slow.
  slackWebhook: /T(?<=hooks\.slack\.com\/services\/T)\w{8,12}\/B\w{8,12}\/\w{24,}/g,
  stripe: /\b(?:[sr]k_(?:live|test)_[A-Za-z0-9]{24,}|whsec_[A-Za-z0-9]{32,})/g,
  npm: /\bnpm_[A-Za-z0-9]{36}\b/g,
  pyPi: /\bpypi-AgE[\w-]{50,}/g,
  huggingFace: /\bhf_[A-Za-z0-9]{34,}/g,
  sendGrid: /\bSG\.[\w-]{22}\.[\w-]{43}/g,
  vault: /\bhvs\.[\w-]{90,}/g,
  grafana: /\bgl(?:c_[A-Za-z0-9+/]{32,}=*|sa_\w{41})/g,
  age: /\bAGE-SECRET-KEY-1[A-Z0-9]{58}/g,
  shopifyDigitalOceanDatabricksSentryRubyGems:
    /\b(?:shp(?:at|ca|pa|ss)_|do[opr]_v1_|dapi|sntryu_|rubygems_)[a-f0-9]{32,}/g,
  // Its end may have been cut off.
  privateKey: new RegExp(
    `-----BEGIN ${KEY_KIND}(?:${KEY_GAP}[A-Za-z0-9+/]{40,}=*)+(?:${KEY_GAP}-{5,6}END ${KEY_KIND})?`,
    'g',
  ),
});

/** Nearly every text holds none, and one search tells so. */
const ANY_KEY = new RegExp(KEY_FORMATS.map(({ source }) => source).join('|'));

/** `docker://node:20@sha256:…` pins an image. */
const USER_INFO = /:\/\/([^\s/"'`<>\\]+)@(?!sha\d+:)/g;
/** A generated password may hold a slash, which some database drivers take unescaped. */
const WITH_SLASH =
  /:\/\/(?<=(?:postgres(?:ql)?|mysql|mariadb|mssql|mongodb|rediss?|amqps?)(?:\+\w{1,20})?...)([\w.-]{0,64}:(?!\d+\/)[^\s/"'`<>\\@]{0,100}\/[^\s"'`<>\\@]{0,100})@/g;
/** In `http://localhost:3000?to=a@b.c`, the authority has ended before the `@`. */
const PORT_AND_MORE = /^\d+[?#,;&)|]/;
const IN_QUERY =
  /[?&](?:password|passwd|pwd|(?:client_)?secret|(?:access_|auth_|private_)?token|api_?key)=([\w%.~+-]{8,})/gi;
const SHORTEST_PASSWORD = 3;
/** Longer than a user's name tends to be. */
const BARE_KEY = /^(?:(?=.*\d)[\w%=+-]{12,}|[\w%=+-]{16,})$/;

export function lookalikesIn(text: string): Stretch[] {
  const formats = ANY_KEY.test(text) ? KEY_FORMATS : [];
  const keys = formats
    .flatMap((format) => [...text.matchAll(format)])
    .filter(([key]) => key.startsWith('-----') || !isStandIn(key))
    .map(({ 0: key, index }) => ({ start: index, end: index + key.length }));
  return [...keys, ...urlCredentialsIn(text)];
}

/** Passwords, and keys that stand in the place of a user or in the query. A password comes with its user. */
export function urlCredentialsIn(text: string): (Stretch & { user?: string })[] {
  if (!/:\/\/|[?&]\w+=/.test(text)) return [];
  const inAuthority = [...text.matchAll(USER_INFO), ...text.matchAll(WITH_SLASH)].flatMap(({ 1: info = '', index }) => {
    const start = index + '://'.length;
    // The colon of `${USER:-app}` divides nothing.
    const user = /^(?:\$\{[^${}]*\}|[^:])*/.exec(info)?.[0] ?? '';
    const password = info.slice(user.length + 1);
    return [
      ...(isBareKey(user) ? [{ start, end: start + user.length }] : []),
      ...(isPassword(password, user) ? [{ start: start + user.length + 1, end: start + info.length, user }] : []),
    ];
  });
  const inQuery = [...text.matchAll(IN_QUERY)]
    .filter(({ 1: value = '' }) => !isStandIn(value) && !isWords(value))
    .map(({ 0: whole, 1: value = '', index }) => ({
      start: index + whole.length - value.length,
      end: index + whole.length,
    }));
  return [...inAuthority, ...inQuery];
}

function isBareKey(user: string): boolean {
  return BARE_KEY.test(user) && !isStandIn(user) && !isWords(user);
}

function isPassword(password: string, user: string): boolean {
  if (password.length < SHORTEST_PASSWORD || password === user || isStandIn(password) || PORT_AND_MORE.test(password))
    return false;
  // A manual's `[user[:password]@]`.
  if (user.endsWith('[')) return false;
  return !(isStock(password) && (password === password.toLowerCase() || user === user.toUpperCase()));
}
