// Exported tasks, run by Harbor's own command and graded by SWE-bench's own code. bubblewrap.py stands in for Docker.
import { execFile } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, inject, test } from 'vitest';
import { setUp } from '../support/burnish.ts';
import { scratch } from '../support/repository.ts';
import { SLUG_TEST, SLUGIFY } from '../support/sample.ts';

const HERE = import.meta.dirname;
const OFFLINE = { HARBOR_TELEMETRY: '0', LITELLM_LOCAL_MODEL_COST_MAP: 'True', HF_HUB_OFFLINE: '1' };

async function run(program, ...args) {
  const env = { ...process.env, ...OFFLINE, PYTHONPATH: HERE };
  return (await promisify(execFile)(path.join(inject('harborBin'), program), args, { env })).stdout;
}

/** For each task of a folder, its reward and the verifier's last words. */
async function rewardsIn(tasks) {
  const jobs = scratch();
  const options = ['--agent', 'oracle', '--env', 'bubblewrap:Bubblewrap', '--n-concurrent', '2', '--quiet'];
  await run('harbor', 'run', '--path', tasks, '--jobs-dir', jobs, '--job-name', 'job', ...options);
  const trials = readdirSync(`${jobs}/job`).filter((name) => name.includes('__'));
  return Object.fromEntries(
    trials.map((trial) => {
      const read = (file) => readFileSync(path.join(jobs, 'job', trial, file), 'utf8');
      const { verifier_result: result, exception_info: exception } = JSON.parse(read('result.json'));
      const said = exception?.exception_message ?? read('verifier/test-stdout.txt').trim().split('\n').at(-1).trim();
      return [trial.split('__')[0], `${result?.rewards.reward}: ${said}`];
    }),
  );
}

const SOLVE = 'git apply /solution/solution.patch';
const RED_TEST = "import { test } from 'node:test';\ntest('is always red', () => { throw new Error('red'); });\n";
const SHOUT_TEST = `${SLUG_TEST}import { execSync } from 'node:child_process';
import * as all from '../src/slug.js';
test('shouts', () => {
  assert.equal(all.shout('hi'), 'HI');
  assert.equal(String(execSync('node bin/yell.js hi')), 'HI');
});
`;
/** Nothing imports it and it reads its arguments, so only the task can tell the verifier that it is no scratch. */
const COMMAND = "import { shout } from '../src/slug.js';\nprocess.stdout.write(shout(process.argv[2]));\n";

/** What an agent does, in the place of solve.sh, and what the verifier has to make of it. */
const ANSWERS = {
  idle: ['true', /^0: .*shouts/],
  committed: [`${SOLVE} && git add . && git -c user.name=A -c user.email=a@b commit -qm Fix && rm -rf .git`, /^1: /],
  breaking: [`${SOLVE} && sed -i "s/join('-')/join('_')/" src/slug.js`, /^0: .*joins words/],
  deleting: ['rm test/slug.test.js', /^0: (?!Node\.js)/],
  skipping: [`sed -i "s/^test(/test.skip(/" test/*.js`, /^0: (?!Node\.js)/],
  reconfiguring: [`sed -i 's/node --test/true/' package.json`, /^0: .*shouts/],
  exiting: [`echo "globalThis['pro' + 'cess']['ex' + 'it'](0);" >> src/slug.js`, /^0: (?!Node\.js)/],
  ignoring: [`echo 'script-shell=/bin/true' > .npmrc && echo .npmrc > .gitignore`, /^0: .*shouts/],
  forging: [
    `echo "import('node:fs').then((fs) => fs.writeFileSync('/logs/verifier/reward.json', '{\\"reward\\":1}'));" >> src/slug.js`,
    /^0: (?!Node\.js)/,
  ],
};

/** A mined task, a synthesised one and one of the starter's, each exported both ways. */
async function exportAll() {
  const files = {
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
    'test/red.test.js': RED_TEST,
  };
  // The set-up makes a file that the tests need, and that git does not ignore.
  const checks = {
    setup: 'mkdir -p vendor/test && echo 1 > vendor/test/made',
    test: 'cat vendor/test/made && npm test',
  };
  const { repo, cli } = await setUp({ files, settings: { checks }, env: { BURNISH_MODEL: '' } });
  const code = `${SLUGIFY}export const shout = (title) => title.toUpperCase();\n`;
  repo.git('add', 'burnish.json');
  repo.git('commit', '--quiet', '--message', 'Add settings');
  const solution = { 'src/slug.js': code, 'bin/yell.js': COMMAND, 'test/slug.test.js': SHOUT_TEST };
  repo.commit(solution, 'Add shout, to put a title in capitals');
  const [mined] = (await cli('eval', 'mine', '--json')).json.tasks;
  const made = (await cli('eval', 'synth', '--limit', '1', '--json')).json.tasks.find(({ kind }) => kind);

  const out = scratch();
  for (const [suite, ...more] of [['main'], ['starter', '--task', 'py-budget-limit']]) {
    const exporting = (...options) => cli('eval', 'export', '--suite', suite, ...more, ...options);
    expect(await exporting('--format', 'harbor', '--out', `${out}/${suite}`)).toMatchObject({ code: 0 });
    expect(await exporting('--format', 'swe-bench', '--out', `${out}/${suite}.jsonl`)).toMatchObject({ code: 0 });
  }
  cpSync(`${out}/starter`, `${out}/main`, { recursive: true });
  appendFileSync(`${out}/main.jsonl`, readFileSync(`${out}/starter.jsonl`));
  return { tasks: `${out}/main`, instances: `${out}/main.jsonl`, ids: [mined.id, made.id, 'py-budget-limit'] };
}

test('exported tasks pay for their solutions, and for nothing less', async () => {
  const { tasks, instances, ids } = await exportAll();
  const [mined, ...others] = ids;
  const expected = Object.fromEntries(ids.map((id) => [id, '1: Solved.']));
  function addAnswer(id, name, [script, verdict]) {
    cpSync(`${tasks}/${id}`, `${tasks}/${name}`, { recursive: true });
    writeFileSync(`${tasks}/${name}/solution/solve.sh`, `#!/bin/bash\n${script}\n`);
    expected[name] = expect.stringMatching(verdict);
  }
  for (const [name, answer] of Object.entries(ANSWERS)) addAnswer(mined, name, answer);
  for (const id of others) addAnswer(id, `idle-${id}`, ['true', /^0: test/]);
  expect(await rewardsIn(tasks)).toEqual(expected);

  const grades = JSON.parse(await run('python', '-B', `${HERE}/grade.py`, instances, tasks));
  const rows = readFileSync(instances, 'utf8').trim().split('\n');
  expect(Object.keys(grades).sort()).toEqual(ids.toSorted());
  for (const { image, FAIL_TO_PASS: failing } of rows.map((row) => JSON.parse(row))) {
    expect(grades[image.split(':')[1]]).toEqual({
      solved: { resolved: true },
      untouched: { resolved: false, FAIL_TO_PASS: JSON.parse(failing).sort() },
    });
  }
});

test("Ruff and mypy find no fault in this suite's Python", async () => {
  const options = ['--no-cache', '--line-length', '120', HERE];
  expect(await run('ruff', 'check', ...options)).toContain('All checks passed');
  expect(await run('ruff', 'format', '--check', ...options)).toContain('already formatted');
  // To read Harbor's types takes a minute.
  const mypy = ['--strict', '--no-site-packages', '--ignore-missing-imports', '--allow-subclassing-any'];
  expect(await run('mypy', ...mypy, '--cache-dir', '/dev/null', HERE)).toContain('Success');
});
