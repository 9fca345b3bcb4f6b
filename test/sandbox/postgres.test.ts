import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { setUp, totals } from '../support/burnish.ts';
import { call, finish, held, together, write } from '../support/model.ts';
import { processesWith } from '../support/processes.ts';
import { manifest, ORDERS, POSTGRES, registry, WORKSPACE } from './workspace.ts';

const PASSWORD = 'canary-pw-51c7e2';

const testOf = (name, imports, body) =>
  write(
    `packages/orders/${name}.test.js`,
    `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n${imports}\n\ntest('${name}', async () => {\n  ${body}\n});\n`,
  );

async function shop() {
  const checks = {
    setup: 'pnpm install --frozen-lockfile',
    test: 'pnpm test',
    env: { PGHOST: '127.0.0.1', PGUSER: 'shop', PGDATABASE: 'postgres' },
    copyFiles: ['.env.test'],
    services: { postgres: POSTGRES },
  };
  const { NODE_EXTRA_CA_CERTS } = process.env;
  const world = await setUp({
    files: WORKSPACE,
    settings: { checks, sandbox: 'required' },
    env: { NODE_EXTRA_CA_CERTS },
  });
  const usersOwn = existsSync(`${homedir()}/.npmrc`) ? readFileSync(`${homedir()}/.npmrc`, 'utf8') : '';
  writeFileSync(`${world.place.env.HOME}/.npmrc`, `${usersOwn}\n@test:registry=${await registry()}\n`);
  execFileSync('pnpm', ['install', '--lockfile-only'], { cwd: world.repo.root, stdio: 'pipe' });
  world.repo.commit({ '.env.test': `DB_PASSWORD=${PASSWORD}\n` });
  return world;
}

test('two runs at once each test a pnpm workspace against their own Postgres, and one adds a dependency', async () => {
  const { model, repo, serve, cli } = await shop();
  const doctor = await cli('doctor', '--checks', '--json');
  expect(doctor.json.findings.filter((finding) => finding.status !== 'ok')).toEqual([]);

  // Both make the same table by hand, on the same port, and neither goes on until the other has.
  const byHand = call('run', {
    command: 'cat .env.test; PGPASSWORD=$(sed s/.*=// .env.test) psql -c "create table orders ()"',
  });
  const counting = held(
    together(
      testOf(
        'counts',
        "import { query } from '@shop/db';",
        "assert.deepEqual(await query('select 2 as n'), [{ n: 2 }]);",
      ),
      finish(),
    ),
  );
  const pricing = held(
    together(
      write(
        'packages/orders/package.json',
        manifest('@shop/orders', { ...ORDERS, dependencies: { ...ORDERS.dependencies, '@test/cents': '1.0.0' } }),
      ),
      testOf('prices', "import { toCents } from '@test/cents';", 'assert.equal(toCents(1.5), 150);'),
      call('test_runner'),
      finish(),
    ),
  );
  model.scripts.coder = ({ text, last }) => {
    if (!text.includes('[Exit status')) return byHand;
    expect(last).toContain('CREATE TABLE');
    return (text.includes('Count the orders') ? counting : pricing).reply();
  };

  const api = await serve();
  const ids = [await api.submit({ prompt: 'Count the orders' }), await api.submit({ prompt: 'Price in cents' })];
  await Promise.all([counting.reached, pricing.reached]);
  expect(processesWith('postgres: checkpointer').length).toBeGreaterThanOrEqual(2);
  const servers = processesWith('-D\0/tmp/pg\0');
  counting.open();
  pricing.open();

  const [counted, priced] = await Promise.all(ids.map(api.settled));
  expect([counted, priced].map((run) => [run.reason, totals(run)])).toEqual([
    [null, [1.5]],
    [null, [1.5]],
  ]);
  expect(repo.git('diff', '--name-only', 'main', priced.branch).split('\n')).toEqual([
    'packages/orders/package.json',
    'packages/orders/prices.test.js',
    'pnpm-lock.yaml',
  ]);
  expect(repo.git('show', `${priced.branch}:pnpm-lock.yaml`)).toContain('@test/cents@1.0.0');
  expect(JSON.stringify(model.requests)).not.toContain(PASSWORD);
  expect(servers).toHaveLength(2);
  expect(servers.filter((pid) => processesWith('postgres').includes(pid))).toEqual([]);
  expect(existsSync(`${repo.root}/node_modules`)).toBe(false);
});
