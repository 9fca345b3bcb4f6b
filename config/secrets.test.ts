import { describe, expect, it } from 'vitest';
import { createScrub } from './secrets.ts';

const CANARY = 'canary-$&(1234';

describe('scrubbing', () => {
  it.each([
    { OPENAI_API_KEY: `${CANARY}\n` },
    { github_token: CANARY },
    { AWS_SECRET_ACCESS_KEY: CANARY },
    { PGPASSWORD: CANARY },
    { DB_PASS: CANARY },
    { DATABASE_URL: `postgres://app:${CANARY}@db/app` },
  ])('removes the secret of %j', (env) => {
    expect(createScrub(env)(`${CANARY} and ${CANARY}`)).toBe('[redacted] and [redacted]');
  });

  it.each([
    ['DB_PASSWORD', 'postgres'],
    ['API_KEY', ''],
    ['KEYBOARD', 'us-international'],
    ['PWD', '/srv/project'],
    ['SSH_KEY_PATH', 'keys/deploy.pem'],
    ['GIT_CONFIG_KEY_0', 'safe.directory'],
  ])('leaves the value of %s=%s in the code', (name, value) => {
    expect(createScrub({ [name]: value })(`use(${value})`)).toBe(`use(${value})`);
  });

  it('removes all of a secret that starts with another', () => {
    expect(createScrub({}, [CANARY, undefined, `${CANARY}-more`])(`${CANARY}-more`)).toBe('[redacted]');
  });

  it('knows keys by their format, and leaves names that only resemble one', () => {
    const keys = [`sk-${'a1'.repeat(20)}`, `ghp_${'a'.repeat(36)}`, `AKIA${'A'.repeat(16)}`];
    const name = 'sk-spinner-with-a-very-long-class-name-indeed';
    expect([...keys, name].map(createScrub({}))).toEqual([...keys.map(() => '[redacted]'), name]);
  });
});
