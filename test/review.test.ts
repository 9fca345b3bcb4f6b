import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { MAIN, setUp, setUpServer } from './support/burnish.ts';
import { chunked, pairsOf, queryParser } from './support/code.ts';
import { finish, together, write } from './support/model.ts';

const NO_MODEL = { BURNISH_MODEL: '', OPENAI_API_KEY: '', OPENAI_BASE_URL: '' };
const withList = (options) => setUp({ files: { 'src/list.js': chunked() }, env: NO_MODEL, ...options });

test('review needs no model, takes uncommitted work, shows the pair and the import, and leaves the checkout alone', async () => {
  const { cli, repo } = await withList();
  expect(await cli('review')).toMatchObject({ code: 0, stdout: expect.stringContaining('No duplicates') });

  repo.save({ 'src/pages.js': chunked('paginate'), 'notes.rb': 'puts 1' });
  const before = repo.git('status', '--porcelain');
  const { code, stdout } = await cli('review', '--base', 'main');
  expect(code).toBe(1);
  expect(stdout).toMatch(/1 export function paginate\(items, size\) \{ +│ 1 export function chunk/);
  expect(stdout).toContain("Reuse it: import { chunk } from './list.js';");
  expect(stdout).toMatch(/Not checked\n.*notes\.rb/);
  expect(repo.git('status', '--porcelain')).toBe(before);
});

test('review of a branch gives JSON, and SARIF with what GitHub requires', async () => {
  const { cli, repo } = await withList();
  repo.git('switch', '--create', 'feature');
  repo.commit({ 'src/my pages.js': `\n${chunked('paginate')}` });
  repo.git('switch', 'main');
  const range = ['review', '--base', 'main', '--head', 'feature'];

  expect((await cli(...range, '--json')).json.duplicates).toMatchObject([
    {
      file: 'src/my pages.js',
      symbol: 'paginate',
      startLine: 2,
      similarity: 1,
      original: { file: 'src/list.js', symbol: 'chunk', startLine: 1 },
    },
  ]);
  const sarif = JSON.parse((await cli(...range, '--format', 'sarif')).stdout);
  const text = { text: expect.any(String) };
  const location = {
    artifactLocation: { uri: 'src/my%20pages.js' },
    region: { startLine: 2, startColumn: 1, endLine: 8, endColumn: 2 },
  };
  expect(sarif).toMatchObject({
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            name: 'Burnish',
            rules: [{ id: 'duplicate-function', shortDescription: text, fullDescription: text, help: text }],
          },
        },
        results: [
          {
            ruleId: 'duplicate-function',
            message: text,
            locations: [{ physicalLocation: location }],
            partialFingerprints: { primaryLocationLineHash: expect.any(String) },
          },
        ],
      },
    ],
  });
});

test('as a pre-commit hook, review stops what is being committed and nothing else', async () => {
  const { repo, place } = await withList();
  repo.save({ '.git/hooks/pre-commit': `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' review --staged\n` });
  chmodSync(path.join(repo.root, '.git/hooks/pre-commit'), 0o755);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  const commit = (...args) =>
    execFileSync('git', [...identity, 'commit', '--message=x', ...args], {
      ...place,
      env: { ...place.env, PATH: process.env.PATH },
      stdio: 'pipe',
    });

  repo.save({ 'src/slug.js': chunked('paginate'), 'README.md': 'hello' });
  repo.git('add', 'README.md');
  commit();
  expect(() => commit('--all')).toThrow('paginate (src/slug.js:1) repeats chunk');
});

test("a merge is not blamed for the other branch's duplicates, and one with conflicts is refused", async () => {
  const { cli, repo } = await withList();
  repo.commit({ 'NOTES.md': 'start' });
  repo.git('switch', '--create', 'feature');
  repo.commit({ 'src/pages.js': chunked('paginate'), 'NOTES.md': 'theirs' });
  repo.git('switch', 'main');
  repo.commit({ 'NOTES.md': 'ours' });
  expect(() => repo.git('merge', 'feature')).toThrow();
  expect(await cli('review')).toMatchObject({ code: 2, stderr: expect.stringContaining('Resolve and stage') });

  repo.git('add', 'NOTES.md');
  expect((await cli('review', '--staged')).code).toBe(0);
});

test('POST /v1/review takes a diff, however its line ends arrive, or a branch', async () => {
  const { api, repo } = await setUpServer({ files: { 'src/list.js': chunked() }, env: NO_MODEL });
  repo.git('switch', '--create', 'feature');
  repo.commit({ 'src/list.js': chunked() + chunked('paginate'), 'burnish.json': null });
  const diff = repo.git('diff', 'main', 'feature');

  for (const body of [{ diff }, { diff: diff.replaceAll('\n', '\r\n') }, { base: 'main', head: 'feature' }]) {
    expect(pairsOf((await api.post('/v1/review', body)).body)).toEqual(['paginate=chunk']);
  }
  for (const [body, detail] of [
    [{}, /either "diff" or "head"/],
    [{ diff: 'nonsense' }, /does not apply/],
    [{ head: 'nope' }, /not a commit/],
  ]) {
    expect(await api.post('/v1/review', body)).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(detail) },
    });
  }
});

test('index and search follow the files on disk, and leave out ignored, binary and huge data files', async () => {
  const files = {
    'web/.gitignore': 'out/\n',
    'web/url.js': queryParser(),
    'logo.png': Buffer.from([137, 80, 0, 1]),
    'data.csv': 'a,b\n'.repeat(300_000),
  };
  const { cli, repo } = await withList({ files });
  repo.save({ 'web/out/url.js': queryParser() });
  const found = async (...args) =>
    (await cli('search', 'parse query', '--json', ...args)).json.results.map(({ file }) => file);

  expect((await cli('index', '--json')).json).toMatchObject({
    functions: 2,
    excluded: [{ reason: 'too-large' }, { reason: 'binary' }],
  });
  expect((await cli('index')).stdout).toContain('Nothing had changed');
  expect(await found()).toEqual(['web/url.js']);
  repo.save({ 'web/url.js': null });
  expect(await found()).toEqual([]);
  expect((await cli('index', '--rebuild', '--json')).json.added).toBeGreaterThan(0);
  expect(await found('--ref', 'main')).toEqual(['web/url.js']);
});

test('a repository large enough for threads is indexed whole', async () => {
  const filler = '// filler\n'.repeat(3000);
  const files = Object.fromEntries(
    Array.from({ length: 60 }, (_, i) => [`lib/${i}.js`, filler + queryParser(`parse${i}`)]),
  );
  const { cli } = await withList({ files });
  expect((await cli('index', '--json')).json.functions).toBe(61);
});

test('drift lists what changed much, vanished or became a duplicate, and not what only moved', async () => {
  const { cli, repo } = await withList({
    files: {
      'src/list.js': chunked(),
      'src/url.js': queryParser(),
      'src/old.js': 'export const old = (a) => a.b.c(1);\n',
    },
  });
  repo.commit({
    'src/list.js': null,
    'src/old.js': null,
    'lib/arrays.js': chunked() + chunked('paginate'),
    'src/url.js': 'export function parseQuery(text) {\n  return Object.fromEntries(new URLSearchParams(text));\n}\n',
  });
  const { code, json: drift } = await cli('drift', '--since', 'HEAD^', '--json');
  expect(code).toBe(0);
  expect(drift).toMatchObject({
    changed: [{ symbol: 'parseQuery' }],
    vanished: [{ symbol: 'old' }],
    duplicates: [{ symbol: 'paginate' }],
  });
  expect((await cli('drift', '--since', 'HEAD^')).stdout).toContain(
    '1 function changed much, 1 vanished, 1 new duplicate',
  );
});

test('an embedding endpoint that changes its dimensions has the index rebuilt, and one that is down fails the review', async () => {
  const endpoint = { dimensions: 8, texts: [] };
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    endpoint.texts.push(...input);
    const embed = (text) =>
      Array.from({ length: endpoint.dimensions }, (_, i) => Number(i === Number(text.includes('groups'))));
    response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: embed(text) })) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const model = { name: 'openai:embedder', baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
  const { cli, repo } = await withList({ settings: { embedders: { duplicates: model, search: model } } });
  repo.save({ 'src/pages.js': chunked('paginate') });

  for (const [dimensions, embedded] of [
    [8, 1],
    [8, 0],
    [16, 1],
  ]) {
    Object.assign(endpoint, { dimensions, texts: [] });
    expect(pairsOf((await cli('review', '--json')).json)).toEqual(['paginate=chunk']);
    expect(endpoint.texts.filter((text) => text.includes('function chunk'))).toHaveLength(embedded);
  }
  server.close().closeAllConnections();
  expect(await cli('review')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('cannot be reached'),
  });
});

test('with Qdrant down, a review fails loudly, and a run fails before any model is called', async () => {
  const stopped = await setUpServer();
  await stopped.api.kill('SIGKILL');
  const { cli, repo, model } = await withList({ env: { QDRANT_URL: stopped.api.url } });
  repo.save({ 'src/url.js': queryParser() });

  expect(await cli('review')).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('Qdrant') });
  expect((await cli('run', 'Add a helper', '--json')).json).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('Qdrant'),
  });
  expect(model.requests.coder).toEqual([]);
});

test("in a run, the Coder's waiver is no waiver, and its feedback has the import", async () => {
  const waived = together(
    write('src/pages.js', `// burnish-allow-duplicate: trust me\n${chunked('paginate')}`),
    finish(),
  );
  const { api, model } = await setUpServer({ files: { 'src/list.js': chunked() }, script: { coder: [waived] } });
  expect((await api.run()).attempts).toMatchObject([{ accepted: false, duplicates: [{ symbol: 'paginate' }] }]);
  expect(model.requests.coder[1].last).toContain("import { chunk } from './list.js';");
});

test("a run is warned of the same helper on another run's branch, for as long as that is unmerged", async () => {
  const adding = (name) => together(write(`src/${name}.js`, chunked(name)), finish());
  const { api, repo } = await setUpServer({ script: { coder: ['chunk', 'batch', 'pages'].map(adding) } });
  const first = await api.run();
  const second = await api.run();
  expect(second).toMatchObject({
    status: 'succeeded',
    attempts: [{ unmerged: [{ symbol: 'batch', runId: first.id, original: { symbol: 'chunk' } }] }],
  });
  expect((await api.get(`/v1/requests/${second.id}/attempts/1/duplicates`)).duplicates).toMatchObject([
    { kind: 'unmerged', runId: first.id, code: chunked('batch').trim(), originalCode: chunked('chunk').trim() },
  ]);

  repo.git('branch', '--delete', '--force', first.branch, second.branch);
  expect((await api.run()).attempts[0].unmerged).toEqual([]);
});

test('bad input to these commands exits with 2 and the remedy', async () => {
  const { cli } = await withList();
  const cases = [
    [['review', '--base', 'nope'], /"nope" is not a commit/],
    [['review', '--head', 'main'], /needs --base/],
    [['review', '--format', 'xml'], /text, json, sarif/],
    [['search', ' '], /blank/],
    [['drift'], /--since/],
  ];
  for (const [args, message] of cases)
    expect(await cli(...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

const NO_LOG = ['lessons', 'add', 'Use log() [not console].', '--pattern', 'console.log($$$)', '--language', 'js'];

test('review finds the new lines that break a guard, as text, JSON and SARIF', async () => {
  const { cli, repo } = await withList({ files: { 'src/a.js': "console.log('old');\n" } });
  const lessonId = (await cli(...NO_LOG, '--json')).json.id;
  expect(await cli('review', '--json')).toMatchObject({ code: 0, json: { violations: [] } });

  repo.save({ 'src/a.js': "console.log('old');\nconsole.log(1);\nconsole.log(1);\n" });
  const violations = [2, 3].map((line) => ({ lessonId, file: 'src/a.js', line, text: 'Use log() [not console].' }));
  expect(await cli('review', '--json')).toMatchObject({ code: 1, json: { duplicates: [], violations } });
  expect((await cli('review', '--staged')).code).toBe(0);
  const { stdout } = await cli('review');
  expect(stdout).toContain(`Guard ${lessonId}: Use log() [not console].\n  src/a.js:2  console.log(1);\n`);
  expect(stdout).toContain('2 violations of 1 guard.');

  const sarifRun = async () => JSON.parse((await cli('review', '--format', 'sarif')).stdout).runs[0];
  const fingerprintsOf = ({ results }) => results.map((result) => result.partialFingerprints.primaryLocationLineHash);
  const run = await sarifRun();
  const [id, text] = [`burnish-${lessonId}`, { text: expect.stringContaining('Use log()') }];
  expect(run.tool.driver.rules).toMatchObject([{}, { id, shortDescription: text, fullDescription: text, help: text }]);
  expect(run.results[0]).toMatchObject({
    ruleId: id,
    message: { text: 'Use log() \\[not console\\].' },
    locations: [
      { physicalLocation: { artifactLocation: { uri: 'src/a.js' }, region: { startLine: 2, endColumn: 16 } } },
    ],
  });
  expect(new Set(fingerprintsOf(run)).size).toBe(2);
  repo.save({ 'src/a.js': "\n\nconsole.log('old');\nconsole.log(1);\nconsole.log(1);\n" });
  expect(fingerprintsOf(await sarifRun())).toEqual(fingerprintsOf(run));
});

test("a merge is not blamed for the other branch's violations", async () => {
  const { cli, repo } = await withList();
  await cli(...NO_LOG);
  repo.git('switch', '--create', 'theirs');
  repo.commit({ 'theirs.js': 'console.log(1);\n' });
  repo.git('switch', 'main');
  repo.git('merge', '--no-ff', '--no-commit', 'theirs');
  repo.save({ 'mine.js': 'console.log(2);\n' });

  expect((await cli('review', '--json')).json.violations).toMatchObject([{ file: 'mine.js' }]);
});

test('POST /v1/review and the MCP tool run guards', async () => {
  const { api, cli, place } = await setUpServer({ files: { 'src/list.js': chunked() }, env: NO_MODEL });
  await cli(...NO_LOG);
  const diff = '--- /dev/null\n+++ b/a.ts\n@@ -0,0 +1 @@\n+console.log(1);\n';
  const violations = [{ file: 'a.ts', line: 1 }];
  expect((await api.post('/v1/review', { diff })).body).toMatchObject({ violations });

  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp'], ...place }));
  onTestFinished(() => client.close());
  const result = await client.callTool({ name: 'review_change', arguments: { diff } });
  expect(result.structuredContent).toMatchObject({ violations });
  expect(result.content[0].text).toMatch(/Broken guards\s+Use log\(\) \[not console\]\.\n- a\.ts:1/);
});
