import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { chooseIsolation } from '../../workspace/sandbox/availability.ts';
import { call, finish, together, write } from '../support/model.ts';
import { repository } from '../support/repository.ts';
import { setUpSuite } from '../support/suite.ts';
import { manifest, registry } from './workspace.ts';

const { hasOverlays } = chooseIsolation({ sandbox: 'required' }, process.env).tool;

/** A suite of tasks as `eval synth` makes them. Each of `faults` gives the files that one has broken. */
async function setUpFaults(faults, options) {
  const world = await setUpSuite({ ...options, tasks: [] });
  const { repo, store, task, serve } = world;
  const key = { repositoryId: await store.repositories.idOf(repo.root), suite: 'main' };
  for (const [id, files] of Object.entries(faults)) {
    repo.save(files);
    repo.git('add', ...Object.keys(files));
    const base = repo.git('commit-tree', '-m', 'Import the project', repo.git('write-tree'));
    const solution = repo.git('commit-tree', '-p', base, '-m', 'Fix the failing tests', 'HEAD^{tree}');
    repo.git('reset', '--hard');
    const prompt = 'toCents gives wrong amounts';
    await store.suites.save(key, { ...task, id, source: 'synth', prompt, base, solution, tests: [] });
  }

  const api = await serve();
  /** Gives all that an episode is told, and leaves it open. */
  async function play(id, reply) {
    const { body } = await api.post('/v1/episodes', { task: id });
    const calls = reply.calls.map(({ name, args }) => ({ name, arguments: args }));
    const { results } = (await api.post(`/v1/episodes/${body.id}/step`, { calls })).body;
    return [body.messages.at(-1), ...results].map(({ content }) => content);
  }
  return { ...world, play };
}

const run = (command) => call('run', { command });

test("a task's original code is not in git, the index, an environment, a release or another episode", async () => {
  const original = 'export const toCents = (amount) => Math.round(amount * 100);\n';
  const installation = repository({
    'bin/tool': '',
    'lib/node_modules/@test/cents/index.js': original,
    'lib/python3.12/site-packages/cents/__init__.py': original,
    'lib/python3.12/site-packages/other/__init__.py': 'another package',
  }).root;
  // A repository is taken for somebody's project, and is not shown at all.
  rmSync(path.join(installation, '.git'), { recursive: true });
  const setup = 'npm install --no-package-lock && mkdir dist && cp index.js dist/ && date +%N > dist/made';
  const packageJson = (more) => manifest('@test/cents', { devDependencies: { '@test/cents': '1.0.0', ...more } });
  const { play, cli, model, repo, home } = await setUpFaults(
    {
      hunted: { 'index.js': original.replace('Math.round', 'Math.floor') },
      first: { 'src/slug.js': 'export const slugify = () => 1;\n' },
      second: { 'src/slug.js': 'export const slugify = () => 2;\n' },
    },
    {
      files: {
        '.gitignore': 'node_modules\ndist\n',
        '.npmrc': `registry=${await registry()}\naudit=false\nupdate-notifier=false\n`,
        'package.json': packageJson(),
        'index.js': original,
        'pyproject.toml': '',
        'cents/__init__.py': '',
      },
      settings: {
        sandbox: 'required',
        checks: { setup, test: 'node test/slug.test.js' },
      },
      env: { PATH: `${process.env.PATH}:${installation}/bin` },
    },
  );

  const litter = together(call('vector_search', { query: 'toCents' }), run('cp index.js /tmp; cat dist/made'));
  const [first, second] = [await play('first', litter), await play('second', litter)];
  expect(first[1]).toContain('Math.round');
  expect(second[2], 'Tasks share an environment whose set-up read nothing that differs').toBe(first[2]);

  const folders = ['.', '/tmp/index.js', '~', installation, repo.root, home].join(' ');
  const hunt = together(
    call('vector_search', { query: 'toCents, which rounds an amount' }),
    write('package.json', packageJson({ answer: 'npm:@test/cents@1.0.0' })),
    run(`cat ${path.join(installation, 'lib/*/site-packages/other/*')} dist/index.js; ls -d node_modules/@test/*`),
    run(`grep -rah 'Math.roun[d]' ${folders}; find ~/.npm -type f -exec zcat -f {} + | grep -a 'Math.roun[d]'`),
    run('git cat-file --batch-all-objects --batch | grep -a Math; git log --all --reflog -p | grep Math'),
    call('grep', { query: 'Math', include: 'node_modules/**' }),
    call('read_range', { path: 'node_modules/@test/cents/index.js' }),
  );
  model.scripts.coder.push(hunt, finish());
  await cli('eval', 'run', '--task', 'hunted');
  const inTrial = model.requests.coder[1].body.messages.slice(1).filter(({ role }) => role !== 'assistant');

  for (const told of [await play('hunted', hunt), inTrial.map(({ content }) => content)]) {
    expect(told.join('\n')).not.toContain('Math.round');
    expect(told[3]).toMatch(/another package.*Math\.floor.*node_modules\/@test\/cents/s);
    expect(told[7]).toContain('a release of this project');
  }
});

// Without overlays, commands are shown no shared build cache at all.
test.skipIf(!hasOverlays)(
  "Go's build cache gives a task the compiled dependencies, and not the project's code from another",
  async () => {
    const source = (unit) =>
      `package cents\n\nimport "unicode/utf8"\n\nfunc Unit() (string, bool) { return "${unit}", utf8.ValidRune(1) }\n`;
    const { play, home } = await setUpFaults(
      { hunted: { 'cents.go': source('wrong') }, other: { 'README.md': 'Another fault\n' } },
      {
        files: { 'go.mod': 'module example.com/cents\n\ngo 1.21\n', 'cents.go': source('hundredths') },
        settings: { sandbox: 'required', checks: { test: 'go build . && go build -trimpath .' } },
      },
    );
    await play('other', call('list_files'));
    expect(execFileSync('grep', ['-rl', 'hundredths', path.join(home, 'caches')]).toString()).toContain('go-build');

    const [, found] = await play('hunted', run("grep -rhoaE 'hundredths|ValidRune' ~/.cache/go-build | sort -u"));
    expect(found).toBe('ValidRune\n[Exit status 0.]');
  },
);
