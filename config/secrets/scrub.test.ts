// biome-ignore-all lint/suspicious/noTemplateCurlyInString: templates are what is tested
import { describe, expect, it } from 'vitest';
import { secretsIn } from './known.ts';
import { createScrub, createSecrets } from './scrub.ts';

const CANARY = 'canary-$&(1234';

describe('scrubbing', () => {
  it.each([
    { OPENAI_API_KEY: `${CANARY}\n` },
    { github_token: CANARY },
    { AWS_SECRET_ACCESS_KEY: CANARY },
    { PGPASSWORD: CANARY },
    { DB_PASS: CANARY },
    { DB_PW: CANARY },
    { AZURE_DEVOPS_PAT: CANARY },
    { AUTHORIZATION: `Bearer ${CANARY}` },
    { SECRET_KEY_BASE: CANARY },
    { STRIPE_KEY: CANARY },
    { ORDERS_DB: `Server=db;User Id=app;Password=${CANARY};` },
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
    ['SORT_KEY', 'created_at'],
    ['SESSION_KEY', 'currentUser:v2'],
    ['CACHE_KEY', 'products-2024'],
    ['TOKEN_URL', 'https://auth.example.test/token'],
    ['API_KEY_HEADER', 'x-team-key'],
    ['MAX_TOKENS', '4096'],
    ['TOKEN_EXPIRY_MS', '86400000'],
    ['TOKEN_STORE', 'local_storage'],
    ['GOOGLE_APPLICATION_CREDENTIALS', 'keys/service-account.json'],
    ['SSH_KEY', '/home/ann/.ssh/id_ed25519'],
    ['PASSWORD_RESET_ROUTE', '/reset-password'],
    ['PASSWORD_HASHER', 'argon2id'],
    ['TOKEN_ENCODING', 'cl100k_base'],
    ['CSRF_TOKEN', 'disabled'],
    ['JWT_SECRET', 'test-secret'],
    ['AWS_SECRET_ACCESS_KEY', 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'],
  ])('leaves the value of %s=%s in the code', (name, value) => {
    expect(createScrub({ [name]: value })(`${name}=${value}`)).toBe(`${name}=${value}`);
  });

  it('removes all of a secret that starts with another', () => {
    expect(createScrub({}, [CANARY, undefined, `${CANARY}-more`])(`${CANARY}-more`)).toBe('[redacted]');
  });

  it('knows keys by their format, and leaves names that only resemble one', () => {
    const keys = [`sk-${'a1'.repeat(20)}`, `ghp_${'a'.repeat(36)}`, `AKIA${'A'.repeat(16)}`];
    const names = ['sk-folding-cube-grid-item-2-animation-delay', 'AKIAIOSFODNN7EXAMPLE', `ghp_${'x'.repeat(36)}`];
    expect([...keys, ...names].map(createScrub({}))).toEqual([...keys.map(() => '[redacted]'), ...names]);
  });

  it('takes plain words for a secret where the name says password', () => {
    expect(createScrub({ DB_PASSWORD_REPLICA: 'correct horse' })('correct horse')).toBe('[redacted]');
  });

  it('knows a secret that could be any word only after its name', () => {
    const scrub = createScrub({ DB_PASSWORD: 'swordfish', DB_NAME: 'shop_dev', ADMIN_PASSWORD: 'shop_dev' });
    const text = 'DB_PASSWORD=swordfish "ADMIN_PASSWORD": "shop_dev" DB_NAME=shop_dev, a swordfish';
    expect(scrub(text)).toBe('DB_PASSWORD=[redacted] "ADMIN_PASSWORD": "[redacted]" DB_NAME=shop_dev, a swordfish');
  });

  it.each([
    ['TEST_USER_PASSWORD=password123', 'password123'],
    ['ADMIN_PASSWORD=Password1!', 'Password1!'],
    ['API_KEY=test-api-key-123', 'test-api-key-123'],
    ['PIN_SECRET=12345678', '12345678'],
    [`ENCRYPTION_KEY=${'0'.repeat(32)}`, '0'.repeat(32)],
    ['DATABASE_URL=postgres://shop:shop_test@localhost:5432/shop_test', 'shop_test'],
    ['DB_NAME=shop_test\nDATABASE_URL=postgres://shop:shop_test@localhost', 'shop_test'],
  ])('guards %j, whose value a test may well hold too, only in that form', (file, value) => {
    const { find } = createSecrets({}, secretsIn('.env.test', file));
    expect([find(file).length, find(`login('${value}')`).length]).toEqual([1, 0]);
  });

  it.each([JSON.stringify, encodeURIComponent, (value) => btoa(`${value}\n`)])(
    'finds a secret through %o',
    (encode) => {
      const value = 'pa"ss/w0rd 1';
      expect(createSecrets({ DB_PASSWORD: value }).find(encode(value))).toHaveLength(1);
    },
  );

  it.each([
    ['postgres://app:PASSWORD@db.internal/prod', 'postgres://app:[redacted]@db.internal/prod'],
    ['"redis://:p@ss1@cache:6379"', '"redis://:[redacted]@cache:6379"'],
    ['postgresql+asyncpg://app:wJa/l+rXU9=@db/prod', 'postgresql+asyncpg://app:[redacted]@db/prod'],
    ['amqp://${USER:-app}:hunter2@mq', 'amqp://${USER:-app}:[redacted]@mq'],
    ['https://4f9a1c07d2e84b6a@o1.ingest.test/1', 'https://[redacted]@o1.ingest.test/1'],
    ['jdbc:mysql://db/app?user=app&password=Zq81mmTr&ssl=1', 'jdbc:mysql://db/app?user=app&password=[redacted]&ssl=1'],
  ])('masks the credentials of %s, once', (url, expected) => {
    expect([url, expected].map(createScrub({}))).toEqual([expected, expected]);
  });

  it.each([
    'postgres://${USER}:${PASS}@db',
    'postgres://${USER:-app}:${PASS:-app}@db',
    'postgres://$USER:$PASS@db mysql://{user}:{password}@db mysql://%s:%s@db mysql://%(user)s:%(pw)s@db',
    'postgres://#{user}:#{password}@db postgres://<user>:<password>@db postgres://$(USER):$(PASS)@db',
    'postgresql://[user[:password]@][host] postgres://USER:PASSWORD@HOST postgres://app:***@db',
    'postgres://postgres:postgres@localhost postgres://app:mysecretpassword@localhost',
    'ssh://git@github.com/a/b docker://node:20@sha256:4f9a http://localhost:3000?to=a@b.test',
    'postgres://db:5432/app?user=a@b.test mysql://db:${PORT}/app?user=a@b.test http://localhost:port/@vite',
    '{"url":"http://localhost:3000","email":"a@b.test"}',
  ])('leaves %s', (text) => {
    expect(createScrub({})(text)).toBe(text);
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
    ['hvs.', 90],
    ['shpat_', 32],
  ])('knows a key that starts with %s, but not a short name that does', (prefix, length) => {
    expect(createScrub({})(`"${prefix}${'a'.repeat(length)}" ${prefix}name`)).toBe(`"[redacted]" ${prefix}name`);
  });

  it.each(['\n', '\\n', '\n12|'])('knows a private key whose lines are joined by %j', (joint) => {
    const key = ['-----BEGIN PRIVATE KEY-----', 'A'.repeat(64), '-----END PRIVATE KEY-----'].join(joint);
    expect(createScrub({})(key)).toBe('[redacted]');
    expect(createScrub({})(key.slice(0, -30))).not.toContain('AAAA');
  });

  it.each(['sk-', '-----BEGIN ', '-----BEGIN PRIVATE KEY-----', 'xoxb-', 'pypi-', '://a:', '?token=', 'a=" ', ' '])(
    'gets through a megabyte of %j',
    (start) => {
      const text = start.repeat(1_000_000 / start.length);
      expect(createScrub({})(text) === text).toBe(true);
      expect(secretsIn('.env', text)).toEqual([]);
    },
  );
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
    ['.env', `SORT_KEY=created_at\nSIGNING_KEY=${CANARY}`],
    ['.npmrc', `_auth=${CANARY}\nalways-auth=anything-long`],
  ])('are found in %s: %j', (name, text) => {
    expect(secretsIn(name, text).map(({ value }) => value)).toEqual([CANARY]);
  });

  const KEY = '4f9a1c07d2e84b6a'.repeat(3);
  it.each([
    ['.env', `SENTRY_DSN=https://${KEY}@o1.ingest.test/1`],
    ['master.key', `${KEY}\n`],
    ['deploy.pem', `-----BEGIN PRIVATE KEY-----\n${KEY}\n-----END PRIVATE KEY-----\n`],
  ])('need no telling name in %s', (name, text) => {
    expect(secretsIn(name, text).map(({ value }) => value)).toEqual([KEY]);
  });
});
