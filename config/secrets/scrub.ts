import { namedValuesIn } from './named-values.ts';

export type Scrub = (text: string) => string;

export const REDACTED = '[redacted]';
const SECRET_NAME =
  /((^|_)(API_?KEY|KEY|TOKEN|SECRET|PASS|CREDENTIALS?)|PASSWORD|PASSWD|AUTHTOKEN|_PWD)(_|$)|__AUTH$|^_AUTH$/i;
/** These hold the place or the name of something, which code may well mention. */
const POINTER_NAME = /_(PATH|FILE|DIR)$|^GIT_CONFIG_KEY_/i;
const URL_PASSWORD = /:\/\/[^/\s:]*:([^/\s]+)@/g;
/** `${NPM_TOKEN}`, `$TOKEN` or `{{ token }}`: the secret is elsewhere. */
const REFERENCE = /^(\$\{.*\}|\$[A-Z_]+|\{\{.*\}\})$/;

/**
 * Each takes linear time: what follows a prefix is either bounded or consumed by the match.
 * JWTs are left out, because tests and public configuration are full of harmless ones that the Coder must be able to edit.
 */
const KEY_FORMATS = Object.values({
  openAiAndAnthropic: /\bsk-(?=[\w-]{0,200}\d)[\w-]{32,}/g,
  gitHub: /\b(?:gh[opsur]_[A-Za-z0-9]{36,}|github_pat_\w{40,})/g,
  gitLab: /\bgl(?:pat|dt|rt|ptt|oas|soat|cbt)-[\w-]{20,}(?:\.\w{2}\.\w{9}\b)?/g,
  aws: /\bA[KS]IA[A-Z0-9]{16}\b/g,
  google: /\b(?:AIza[\w-]{35,}|GOCSPX-[\w-]{28,}|ya29\.[\w-]{50,})/g,
  slack: /\b(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{20,}/g,
  slackWebhook: /(?<=hooks\.slack\.com\/services\/)T\w{8,12}\/B\w{8,12}\/\w{24,}/g,
  stripe: /\b(?:[sr]k_(?:live|test)_[A-Za-z0-9]{24,}|whsec_[A-Za-z0-9]{32,})/g,
  npm: /\bnpm_[A-Za-z0-9]{36}\b/g,
  pyPi: /\bpypi-AgE[\w-]{50,}/g,
  huggingFace: /\bhf_[A-Za-z0-9]{34,}/g,
  // "\" for a key inside a JSON string, and "|" for one whose lines are numbered.
  privateKey: /-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\s\\|]{64,}-----END [A-Z ]*PRIVATE KEY-----/g,
});

/** Removes well-known key formats, the `known` values, and the environment's secrets and passwords in URLs. */
export function createScrub(env: NodeJS.ProcessEnv, known: readonly (string | undefined)[] = []): Scrub {
  const named = Object.entries(env).flatMap(([name, value = '']) => [
    isSecretName(name) ? value : undefined,
    ...urlPasswordsIn(value),
  ]);
  const secrets = [...named, ...known]
    .map((value) => value?.trim() ?? '')
    .filter(couldBeSecret)
    .sort((a, b) => b.length - a.length);

  return (text) => {
    const withoutValues = secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
    return KEY_FORMATS.reduce((rest, format) => rest.replace(format, REDACTED), withoutValues);
  };
}

/** The secrets in a dotenv, JSON, YAML, INI or .npmrc file called `name`, as `known` values for `createScrub`. */
export function secretsIn(name: string, text: string): string[] {
  const values = namedValuesIn(name, text).flatMap(([key, value]) => [
    // A value of several lines may be shown a line at a time.
    ...(isSecretName(toVariableName(key)) ? value.split(/\n|\\n/).filter((line) => !line.startsWith('-----')) : []),
    ...urlPasswordsIn(value),
  ]);
  const candidates = [...values, ...urlPasswordsIn(text)].map((value) => value.trim());
  return [...new Set(candidates)].filter((value) => couldBeSecret(value) && !REFERENCE.test(value));
}

function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !POINTER_NAME.test(name);
}

/** `clientSecret`, `api-key` and `db.password` as the environment would spell them. */
function toVariableName(key: string): string {
  return key.replace(/([a-z\d])([A-Z])/g, '$1_$2').replace(/\W/g, '_');
}

function urlPasswordsIn(text: string): string[] {
  return [...text.matchAll(URL_PASSWORD)].map(([, password = '']) => password);
}

/** A placeholder such as "postgres" or "true" is also an ordinary word, and removing it would mangle the code. */
function couldBeSecret(value: string): boolean {
  return value.length >= 8 && !/^[a-z]{1,11}$/i.test(value);
}
