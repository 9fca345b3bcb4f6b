export type Scrub = (text: string) => string;

export const REDACTED = '[redacted]';
const SECRET_NAME = /((^|_)(API_?KEY|KEY|TOKEN|SECRET|PASS|CREDENTIALS?)|PASSWORD|PASSWD|AUTHTOKEN|_PWD)(_|$)/i;
/** These hold the place or the name of something, which code may well mention. */
const POINTER_NAME = /_(PATH|FILE|DIR)$|^GIT_CONFIG_KEY_/i;
const URL_PASSWORD = /:\/\/[^/\s:]*:([^/\s]+)@/;
const KEY_FORMATS = [
  /\bsk-(?=[\w-]*\d)[\w-]{32,}/g,
  /\b(?:gh[opsur]_[A-Za-z0-9]{36,}|github_pat_\w{40,})/g,
  /\bAKIA[A-Z0-9]{16}\b/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\s]{64,}-----END [A-Z ]*PRIVATE KEY-----/g,
];

/** Removes well-known key formats, the `known` values, and the environment's secrets and passwords in URLs. */
export function createScrub(env: NodeJS.ProcessEnv, known: readonly (string | undefined)[] = []): Scrub {
  const named = Object.entries(env).flatMap(([name, value = '']) => [
    SECRET_NAME.test(name) && !POINTER_NAME.test(name) ? value : undefined,
    URL_PASSWORD.exec(value)?.[1],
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

/** A placeholder such as "postgres" or "true" is also an ordinary word, and removing it would mangle the code. */
function couldBeSecret(value: string): boolean {
  return value.length >= 8 && !/^[a-z]{1,11}$/i.test(value);
}
