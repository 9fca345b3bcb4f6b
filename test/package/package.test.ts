import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { setUp } from '../support/burnish.ts';
import { scratch } from '../support/repository.ts';
import { attempts } from '../support/sample.ts';
import { CLONE, install, pack } from './install.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'burnish-package-'));
const project = path.join(folder, 'project');
const installed = (...parts) => path.join(project, 'node_modules', ...parts);

const made = {};
beforeAll(() => {
  Object.assign(made, pack(path.join(folder, 'source')));
  install(made.tarball, project);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

async function run(program, args, { cwd = project, env } = {}) {
  const options = { cwd, env: { PATH: process.env.PATH, HOME: scratch(), ...env } };
  const { code = 0, stdout, stderr } = await promisify(execFile)(program, args, options).catch((failure) => failure);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}
const evaluate = (code) => run(process.execPath, ['--input-type=module', '--eval', code]);

test('installed in an empty folder, the demo passes', async () => {
  const { runs, nightfall, corrections } = JSON.parse(await run(installed('.bin', 'burnish'), ['demo', '--json']));
  expect([...runs, nightfall.night].map(({ status }) => status)).toEqual(Array(4).fill('succeeded'));
  expect(corrections).toEqual({ given: 1, stopped: 1, repeated: 0 });
});

test('the package has all that is read at run time and the licences of what it bundles, and no sources', () => {
  const read =
    /^(examples|agents\/prompts|scripts\/train\/burnish_train)\/|^store\/migrations\/.*(\.sql|_journal\.json)$/;
  expect(made.sources.filter((file) => read.test(file) && !made.packed.includes(file))).toEqual([]);
  expect(made.packed.filter((file) => /^(?!examples\/).*(?<!\.d)\.ts$/.test(file))).toEqual([]);

  const notices = readFileSync(installed('burnish/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  expect(notices).toMatch(/^@langchain\/langgraph [\d.]+ \(MIT\)\n\n[^=]*Copyright/m);
  expect(notices).toMatch(/^react-dom [\d.]+ \(MIT\)/m);
  expect(made.packed).toContain('dist/web/index.html');
  expect(['@langchain', 'typescript', 'zod'].filter((name) => existsSync(installed(name)))).toEqual([]);
});

test('every part of the bundle loads with what is installed, and deep imports resolve', async () => {
  const chunks = readdirSync(installed('burnish/dist/chunks'));
  const printed = await evaluate(`
    for (const chunk of ${JSON.stringify(chunks)}) await import('burnish/dist/chunks/' + chunk);
    for (const file of ['package.json', 'dist/cli/main.js']) console.log(import.meta.resolve('burnish/' + file));
  `);
  expect(printed).toMatch(/burnish\/package\.json\n.*burnish\/dist\/cli\/main\.js\n$/);
});

test('importing the library changes nothing in the process, and loads no other library', async () => {
  const printed = await evaluate(`
    const state = () => [Reflect.ownKeys(globalThis).map(String), { ...process.env }, process.eventNames().map(String)];
    const before = state();
    const names = Object.keys(await import('burnish'));
    console.log(JSON.stringify({ before, after: state(), names }));
  `);
  const { before, after, names } = JSON.parse(printed);
  expect({ after, names }).toEqual({ after: before, names: ['Problem', 'connect', 'open'] });

  const loaded = new Set([installed('burnish/dist/index.js')]);
  for (const file of loaded) {
    const code = readFileSync(file, 'utf8');
    expect(code, file).not.toContain('node_modules/');
    for (const [, from] of code.matchAll(/(?:^import|from) "(?!node:)(.*)";$/gm))
      loaded.add(path.resolve(path.dirname(file), from));
  }
});

test("the manual's programs type-check under strict with no other types, and the first runs to its end", async () => {
  const manual = readFileSync(installed('burnish/docs/integrate.md'), 'utf8');
  const programs = [...manual.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);
  const mistakes = `
    import type { Burnish, Run } from 'burnish';
    // @ts-expect-error
    export const status: Run['status'] = 'done';
    // @ts-expect-error
    export const submit = (burnish: Burnish) => burnish.submit({ prompt: 'Add it', limits: { costUsd: '5' } });
  `;
  for (const [index, code] of [...programs, mistakes].entries())
    writeFileSync(path.join(project, `program-${index}.ts`), code);
  const compilerOptions = { strict: true, skipLibCheck: false, types: [], module: 'nodenext', target: 'es2022' };
  writeFileSync(path.join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  await run(path.join(CLONE, 'node_modules/.bin/tsc'), []);

  const { place } = await setUp({ script: { coder: [attempts.clean] } });
  expect(await run(process.execPath, [path.join(project, 'program-0.js')], place)).toMatch(/^succeeded burnish\/\w+$/m);
});

test("guards run in every language with no install script, and ast-grep's own command finds the same by their export", async () => {
  const { repo, place } = await setUp();
  const burnish = (...args) => run(installed('.bin', 'burnish'), args, place);
  const guards = [
    ['javascript', 'console.log($A)', 'src/a.tsx', 'console.log(<b />);\n'],
    ['python', 'print($$$)', 'src/a.py', '# ast-grep-ignore\nprint(1)\nprint(2)\n'],
    ['go', 'fmt.Println($A)', 'src/a.go', 'package a\n\nfunc f() { fmt.Println(1) }\n'],
    ['rust', '$A.unwrap()', 'src/a.rs', 'fn f() { g().unwrap(); }\n'],
    ['java', '$A.size() == 0', 'src/A.java', 'class A { boolean b = c.size() == 0; }\n'],
  ];
  for (const [language, pattern, file, code] of guards) {
    const paths = ['--paths', 'src', '--paths', '!spared'];
    await burnish('lessons', 'add', `No ${pattern}`, '--pattern', pattern, '--language', language, ...paths);
    repo.save({ [file]: code, [file.replace('src', 'other')]: code, [file.replace('src', 'src/spared')]: code });
  }
  const { stdout } = await promisify(execFile)(installed('.bin', 'burnish'), ['review', '--json'], place).catch(
    (exit) => exit,
  );
  const placesOf = (found) => found.map(({ file, line, text }) => `${file}:${line} ${text}`).sort();
  const ours = placesOf(JSON.parse(stdout).violations);
  expect(ours.map((found) => found.split(' ')[0])).toEqual([
    'src/A.java:1',
    'src/a.go:3',
    'src/a.py:3',
    'src/a.rs:1',
    'src/a.tsx:1',
  ]);

  const tools = scratch();
  execFileSync('npm', ['install', '--prefix', tools, '@ast-grep/cli@0.51.3', '--prefer-offline', '--loglevel=error']);
  repo.save({ 'sgconfig.yml': 'ruleDirs: [rules]\n', 'rules/guards.yml': await burnish('lessons', 'export') });
  const scan = spawnSync(path.join(tools, 'node_modules/.bin/ast-grep'), ['scan', '--json'], { cwd: repo.root });
  const errors = JSON.parse(scan.stdout).filter(({ severity }) => severity === 'error');
  const theirs = errors.map(({ file, range, message }) => ({
    file,
    line: range.start.line + 1,
    text: message.replaceAll('\u2060', ''),
  }));
  expect(placesOf(theirs)).toEqual(ours);
});
