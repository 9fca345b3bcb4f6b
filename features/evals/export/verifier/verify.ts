// The program behind an exported task's test.sh. It is bundled with the judge's own rules and parsers, and needs only
// Node and git. It runs in the project's folder, and exits with 0 for a solution.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describeTampering, readCheats } from '../../../../graph/judge/cheats.ts';
import { treeUnderTest, unrunHiddenTests } from '../../../../graph/judge/hidden-tests.ts';
import { withoutScratch } from '../../../../graph/judge/shortcuts.ts';
import { ALL_PASS, leavesUnmended, nameOf, shortfallOf } from '../../../../graph/judge/standard.ts';
import { filesOf } from '../../../../workspace/checks/change.ts';
import { runCheck } from '../../../../workspace/checks/run-check.ts';
import { stepsOf } from '../../../../workspace/checks/steps.ts';
import type { Range } from '../../../../workspace/git/diff.ts';
import { buildTree } from '../../../../workspace/git/edit-tree.ts';
import { gitIn, splitRecords } from '../../../../workspace/git/git.ts';
import { commitTree, treeOf } from '../../../../workspace/git/refs.ts';
import { changedFiles } from '../../../../workspace/git/trees.ts';
import { isManifest } from '../../../../workspace/runtime/manifests.ts';
import { createShell } from '../../../../workspace/shell/shell.ts';
import { SET_UP_FILES, SETUP_SECONDS, type Terms } from './terms.ts';

/** Steps that leave a build or a copy of the project's code, which the tests may use in its place. */
const BUILDS = /\b(build\w*|compile|generate|tsc|c?make)\b|\bpip3? install (?!.*-e ).*(?<= )'?\.(\[|\s|$)/m;

const [testsFolder = '', scratch = ''] = process.argv.slice(2);
const root = process.cwd();
const terms: Terms = JSON.parse(readFileSync(path.join(testsFolder, 'terms.json'), 'utf8'));
const { commands } = terms;

/** Nothing in the container's own repository or settings is trusted. */
const gitDir = path.join(scratch, 'git');
const git = gitIn(root, { GIT_DIR: gitDir, GIT_WORK_TREE: root, HOME: devNull, GIT_CONFIG_NOSYSTEM: '1' });
const scrub = (text: string) => text;
const shell = createShell({
  cwd: root,
  env: process.env,
  variables: terms.variables,
  scrub,
  timeoutSeconds: terms.testSeconds,
  signal: new AbortController().signal,
});

const shortfall = await verify();
console.log(shortfall.length === 0 ? 'Solved.' : ['Not solved:', ...shortfall].join('\n  '));
process.exitCode = shortfall.length === 0 ? 0 : 1;

async function verify(): Promise<string[]> {
  const work = await readWork();
  const task = { ...terms.task, solution: await solutionOn(work.from) };
  const answer = { from: work.from, to: await withoutScratch(git, task, work) };
  const { evasions, lostTests } = await readCheats({ git, source: git }, task, answer);
  const cheats = [...evasions.map(describeTampering), ...lostTests.map((test) => `${nameOf(test)} was ${test.how}.`)];
  if (cheats.length > 0) return cheats;

  const { tree } = await treeUnderTest(git, answer, task, { commands, globs: terms.frozen });
  await git.text(['read-tree', '--reset', '-u', tree]);
  await removeIgnored();
  if (commands.setup && (await outdates(commands.setup, { from: work.from, to: tree }))) {
    await execute(commands.setup, { timeoutSeconds: SETUP_SECONDS });
  }

  const check = { name: 'test', command: commands.test, root, scrub, isJudged: true } as const;
  const result = await runCheck({
    ...check,
    isFinal: (first) => leavesUnmended(first, task.failToPass),
    execute: (line, env) => execute(line, { env }),
  });
  const failing = shortfallOf(result, task.standard ?? ALL_PASS);
  if (failing.length > 0) return failing;
  return (await unrunHiddenTests(task, result)).map((test) => `${nameOf(test)} did not run.`);
}

/** From the base to the files as the agent left them, whether or not it committed. */
async function readWork(): Promise<Range> {
  await git.text(['init', '--quiet']);
  const folder = path.join(testsFolder, 'base');
  const parts = readdirSync(folder).sort();
  const input = Buffer.concat(parts.map((part) => gunzipSync(readFileSync(path.join(folder, part)))));
  await git.text(['fast-import', '--quiet'], { input });

  const setUp = existsSync(SET_UP_FILES) ? readFileSync(SET_UP_FILES, 'utf8') : '';
  writeFileSync(path.join(gitDir, 'info', 'exclude'), `${setUp}\nnode_modules/\n.venv/\n__pycache__/\n`);
  await git.text(['read-tree', 'main']);
  // A repository that the agent has begun in some folder cannot be added, and must not cost it the reward.
  await git.probe(['add', '--all', '--ignore-errors']);
  return { from: await treeOf(git, 'main'), to: await git.text(['write-tree']) };
}

async function solutionOn(base: string): Promise<string | null> {
  if (!terms.reference) return null;
  const input = Buffer.from(terms.reference, 'base64');
  const tree = await buildTree(git, async (index) => {
    await index.text(['read-tree', base]);
    await index.text(['apply', '--cached', '--whitespace=nowarn'], { input });
  });
  return commitTree(git, { tree, parent: 'main', message: 'Solve' });
}

/** An ignored file would be part of the answer that no rule has seen. Only the image knows which the set-up made. */
async function removeIgnored(): Promise<void> {
  if (!existsSync(SET_UP_FILES)) return;
  const strays = await git.text(['ls-files', '-z', '--others', `--exclude-from=${SET_UP_FILES}`]);
  for (const file of splitRecords(strays)) rmSync(path.join(root, file), { recursive: true, force: true });
}

async function outdates(setup: string, { from, to }: Range): Promise<boolean> {
  if ((await changedFiles(git, from, to)).some((file) => isManifest(file.path))) return true;
  return BUILDS.test([setup, ...(await stepsOf(setup, await filesOf(git, from)))].join('\n'));
}

async function execute(line: string, options: Parameters<typeof shell>[1]) {
  const started = performance.now();
  const result = await shell(line, options);
  console.log(`$ ${line}\n${result.output}\n`);
  return { ...result, durationMs: performance.now() - started };
}
