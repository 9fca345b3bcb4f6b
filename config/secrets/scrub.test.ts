import { describe, expect, it } from 'vitest';
import { createScrub, secretsIn } from './scrub.ts';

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

  it.each([
    ['xoxb-1', 40],
    ['AIza', 35],
    ['GOCSPX-', 28],
    ['sk_live_', 24],
    ['whsec_', 32],
    ['npm_', 36],
    ['pypi-AgE', 80],
    ['glpat-', 20],
    ['hf_', 34],
  ])('knows a key that starts with %s, but not a short name that does', (prefix, length) => {
    expect(createScrub({})(`"${prefix}${'a'.repeat(length)}" ${prefix}name`)).toBe(`"[redacted]" ${prefix}name`);
  });

  it.each(['\n', '\\n', '\n12|'])('knows a private key whose lines are joined by %j', (joint) => {
    const key = ['-----BEGIN PRIVATE KEY-----', 'A'.repeat(64), '-----END PRIVATE KEY-----'].join(joint);
    expect(createScrub({})(key)).toBe('[redacted]');
  });

  it.each(['sk-', '-----BEGIN ', 'xoxb-', 'pypi-', '://a:', 'a=" ', ' '])('gets through a megabyte of %j', (start) => {
    const text = start.repeat(1_000_000 / start.length);
    expect(createScrub({})(text) === text).toBe(true);
    expect(secretsIn('.env', text)).toEqual([]);
  });
});

describe('the secrets of a file', () => {
  it.each([
    ['.env', `\uFEFFexport API_KEY="${CANARY}" # ours\r\nHOST=db.example.test\r\nSSH_KEY_PATH=keys/a.pem`],
    ['.env.local', `# TOKEN=${CANARY}\nDB_PASSWORD=postgres\nSECRET=\${OTHER_SECRET}`],
    ['.env.test', `URL=postgres://app:${CANARY}@db/app`],
    ['.env.ci', `KEY="-----BEGIN KEY-----\n${CANARY}\n-----END KEY-----"\nHOST=db.example.test`],
    ['a.JSON', `{"db":{"clientSecret":"${CANARY}","host":"db.example.test"}}`],
    ['a.json', `{"tokens": 1, "api-key": ["${CANARY}"], // cut off`],
    ['.secretsrc', `{"password":"${CANARY}"}`],
    ['a.yml', `db:\n  - password: ${CANARY} # ours\n    host: db.example.test`],
    ['a.yml', `db: { host: db.example.test, password: '${CANARY}' }`],
    ['a.yaml', `secret: |\n  ${CANARY}\nhost: db.example.test`],
    ['a.yaml', `environment:\n  - DB_PASSWORD=${CANARY}`],
    ['a.ini', `[db]\ndb.password = ${CANARY} ; ours`],
    ['.npmrc', `//registry.example.test:8080/:_authToken=${CANARY}`],
    ['.npmrc', `_auth=${CANARY}\nalways-auth=anything-long`],
  ])('are found in %s: %j', (name, text) => {
    expect(secretsIn(name, text)).toEqual([CANARY]);
  });
});
