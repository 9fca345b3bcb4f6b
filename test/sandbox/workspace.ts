// A pnpm workspace whose tests need Postgres, and a registry on loopback for the package that the Coder adds.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { totals } from '../support/burnish.ts';
import { call, together } from '../support/model.ts';
import { repository } from '../support/repository.ts';
import { attempts } from '../support/sample.ts';

export const manifest = (name, more) =>
  `${JSON.stringify({ name, version: '1.0.0', type: 'module', ...more }, null, 2)}\n`;

export const ORDERS = { scripts: { test: 'node --test' }, dependencies: { '@shop/db': 'workspace:*' } };

export const WORKSPACE = {
  '.gitignore': 'node_modules\n.env.test\n',
  'package.json': manifest('shop', { private: true, scripts: { test: 'pnpm -r test' } }),
  'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n",
  'packages/db/package.json': manifest('@shop/db', { exports: './index.js', dependencies: { pg: '8.13.1' } }),
  'packages/db/index.js': `import { readFileSync } from 'node:fs';
import pg from 'pg';

const password = readFileSync(new URL('../../.env.test', import.meta.url), 'utf8').trim().split('=')[1];

export async function query(text, values) {
  const client = new pg.Client({ password });
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}
`,
  'packages/orders/package.json': manifest('@shop/orders', ORDERS),
  'packages/orders/orders.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { query } from '@shop/db';

test('an order is stored in a database that nobody else has used', async () => {
  await query('create table orders (total int)');
  assert.deepEqual(await query('insert into orders values ($1) returning total', [5]), [{ total: 5 }]);
});
`,
};

export const POSTGRES = {
  start:
    'sed s/.*=// .env.test > /tmp/password && initdb -D /tmp/pg -U shop -A password --pwfile /tmp/password --no-sync && ' +
    'pg_ctl -D /tmp/pg -o "-k /tmp -F" -w start',
  ready: 'pg_isready',
  stop: 'pg_ctl -D /tmp/pg -m fast stop',
};

/** Serves `@test/cents`, whose install script, if any, is the JavaScript `postinstall`. */
export async function registry({ postinstall } = {}) {
  const scripts = postinstall && { postinstall: 'node install.cjs' };
  const { root } = repository({
    'package/package.json': manifest('@test/cents', { exports: './index.js', scripts }),
    ...(postinstall && { 'package/install.cjs': postinstall }),
    'package/index.js': 'export const toCents = (amount) => Math.round(amount * 100);\n',
  });
  execFileSync('tar', ['czf', 'cents.tgz', 'package'], { cwd: root });
  const tarball = readFileSync(`${root}/cents.tgz`);
  const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;

  const server = createServer((request, response) => {
    if (request.url.endsWith('.tgz')) return response.end(tarball);
    if (!request.url.includes('cents')) return response.writeHead(404).end('{}');
    const version = {
      name: '@test/cents',
      version: '1.0.0',
      scripts,
      dist: { tarball: `${url}/@test/cents/-/cents-1.0.0.tgz`, integrity },
    };
    const packument = {
      name: '@test/cents',
      'dist-tags': { latest: '1.0.0' },
      versions: { '1.0.0': version },
      time: { '1.0.0': '2020-01-01T00:00:00Z' },
    };
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(packument));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => server.close().closeAllConnections());
  return url;
}

/** Has the Coder run `commands`, and gives what each printed. */
export async function outputsOf({ cli, model }, commands) {
  const runs = Object.values(commands).map((command) => call('run', { command }));
  model.scripts.coder.push(together(...runs), attempts.clean);
  const { json } = await cli('run', 'Add profileUrl', '--json');
  expect({ reason: json.reason, totals: totals(json) }).toEqual({ reason: null, totals: [1.7] });
  const results = model.requests.coder[1].body.messages.filter((message) => message.role === 'tool');
  return Object.fromEntries(Object.keys(commands).map((name, i) => [name, results[i].content]));
}
