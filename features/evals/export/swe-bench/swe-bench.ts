// One file of SWE-bench instances, and beside it a git bundle with a branch for each, as SWE-smith publishes its own.
import { isUtf8 } from 'node:buffer';
import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { patchOf } from '../../../../workspace/git/diff.ts';
import { editTree } from '../../../../workspace/git/edit-tree.ts';
import type { Git } from '../../../../workspace/git/git.ts';
import { toLines } from '../../../../workspace/git/quoting.ts';
import { commitTree } from '../../../../workspace/git/refs.ts';
import { commandEnvironment } from '../../../../workspace/shell/environment.ts';
import { shellWord } from '../../../../workspace/shell/word.ts';
import { belongsToTests } from '../../../../workspace/test-files.ts';
import { type Format, type Job, LeftOut, type Parcel, type Recipe, WORKDIR } from '../format.ts';
import { RESULTS_IN_PERL } from './results.ts';
import { testLister } from './test-lists.ts';

/** So that a second export gives the same commits. */
const DATED = { GIT_AUTHOR_DATE: '1735689600 +0000', GIT_COMMITTER_DATE: '1735689600 +0000' };

export const sweBench: Format = {
  isFolder: false,
  paths: (out) => [out, `${out.replace(/\.jsonl?$/, '')}.bundle`],

  async open(job) {
    const { recipe, source } = job;
    const [file, bundle = ''] = job.drafts;
    const { git } = source.repository;
    const isLines = file.endsWith('.jsonl');
    const listTests = testLister(job);
    const branches = new Map<string, string>();

    async function add(parcel: Parcel): Promise<void> {
      const { task, prompt, tested, fixed } = parcel;
      const patch = await textPatch(job, task.base, fixed);
      const testPatch = await textPatch(job, task.base, tested);
      const { line, failToPass, passToPass } = await listTests(parcel);
      const { base, branch } = await commitsOf(git, parcel);
      if (!fixed) job.warn('Tasks with no known solution have an empty patch.');

      const id = `${recipe.repo.replace('/', '__')}-${task.id}`;
      const instance = {
        instance_id: id,
        repo: recipe.repo,
        base_commit: base,
        problem_statement: prompt,
        hints_text: '',
        created_at: task.knownUntil,
        version: '1',
        patch,
        test_patch: testPatch,
        // SWE-bench keeps these lists as JSON in a string.
        FAIL_TO_PASS: JSON.stringify(failToPass),
        PASS_TO_PASS: JSON.stringify(passToPass),
        environment_setup_commit: base,
        image: `${recipe.repo}:${task.id}`.toLowerCase(),
        eval_type: 'pass_and_fail',
        log_parser: 'parse_log_jest_json',
        eval_script: evalScriptOf(parcel, { recipe, line, testPatch }),
        setup_command: recipe.setup ?? '',
        split: task.split,
      };
      // Python also ends a line at these, and SWE-bench's loader splits before it parses.
      const row = JSON.stringify(instance).replace(/[\u0085\u2028\u2029]/g, escaped);
      await appendFile(file, isLines ? `${row}\n` : `${branches.size === 0 ? '[' : ','}\n${row}`);
      branches.set(id, branch);
    }

    async function finish(): Promise<void> {
      if (!isLines) await appendFile(file, '\n]\n');
      const commits = [...new Set(branches.values())];
      // `git bundle` takes only refs, and none may be added to the user's repository.
      const version = commits[0]?.length === 64 ? ['# v3 git bundle', '@object-format=sha256'] : ['# v2 git bundle'];
      const refs = [...branches].map(([id, commit]) => `${commit} refs/heads/${id}`);
      const pack = await git.bytes(['pack-objects', '--quiet', '--revs', '--stdout'], { input: toLines(commits) });
      await writeFile(bundle, [toLines([...version, ...refs, '']), pack]);
    }
    return { add, finish };
  },
};

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON holds only UTF-8. A patch with other bytes is written as for binary files, which is in ASCII. */
async function textPatch({ source, scratch }: Job, from: string, to = from): Promise<string> {
  if (to === from) return '';
  const { git } = source.repository;
  const plain = await patchOf(git, { from, to });
  if (isUtf8(plain)) return plain.toString();

  const attributes = join(scratch, 'attributes');
  await writeFile(attributes, '* -diff\n');
  const settings = ['-c', `core.attributesFile=${attributes}`, '-c', 'core.quotePath=true'];
  const binary = await git.bytes([...settings, 'diff-tree', '-r', '--binary', from, to]);
  if (isUtf8(binary)) return binary.toString();
  throw new LeftOut('not-text', 'Its patch is not UTF-8, which JSON needs.');
}

/** `branch` has no history and no hidden file. A base with history keeps its own hash, which any clone has. */
async function commitsOf(git: Git, { task, hidden }: Parcel): Promise<{ base: string; branch: string }> {
  const [, tree = '', parent] = /^tree (\w+)\n(parent )?/.exec(await git.text(['cat-file', 'commit', task.base])) ?? [];
  if (!parent && hidden.length === 0) return { base: task.base, branch: task.base };
  const removals = hidden.map((path) => ({ path }));
  const visible = hidden.length > 0 ? await editTree(git, tree, removals) : tree;
  const branch = await commitTree(git.with(DATED), { tree: visible, parent: [], message: 'Start\n' });
  return { base: parent ? task.base : branch, branch };
}

/** What SWE-bench's harness runs in the image, once it has applied a model's patch. */
function evalScriptOf(parcel: Parcel, given: { recipe: Recipe; line: string; testPatch: string }): string {
  const { task, paths } = parcel;
  const hiddenTests = task.tests.map(({ path }) => path);
  const replaced = [...hiddenTests, ...(task.removedTests ?? [])];
  // As in Burnish's own grading, only a known solution shows that the base's tests can all stay as they are.
  const isRestored = (file: string) => replaced.includes(file) || (task.solution !== null && belongsToTests(file));
  const restored = paths.filter(isRestored).map((file) => (task.solution ? outermostTests(file) : file));
  const words = (files: string[]) => [...new Set(files)].map(shellWord).join(' ');
  const variables = Object.entries({ ...commandEnvironment({}), ...given.recipe.variables });
  const encoded = Buffer.from(given.testPatch).toString('base64');

  return toLines(
    [
      '#!/bin/bash',
      'set -uxo pipefail',
      `cd ${WORKDIR}`,
      `export ${variables.map(([name, value = '']) => `${name}=${shellWord(value)}`).join(' ')}`,
      restored.length + hiddenTests.length > 0 && `rm -rf -- ${words([...restored, ...hiddenTests])}`,
      restored.length > 0 && `git --literal-pathspecs checkout HEAD -- ${words(restored)}`,
      encoded && `base64 --decode <<'PATCH' | git apply --whitespace=nowarn\n${encoded}\nPATCH`,
      'output=$(mktemp)',
      `sh -c ${shellWord(given.line)} 2>&1 | tee "$output"`,
      ": '>>>>> Start Test Output'",
      `perl -0777 -n /dev/stdin "$output" <<'PERL'\n${RESULTS_IN_PERL}\nPERL`,
      ": '>>>>> End Test Output'",
    ].filter((line): line is string => Boolean(line)),
  );
}

/** The topmost folder that holds only tests, or else the file. */
function outermostTests(file: string): string {
  const parts = file.split('/');
  const folders = parts.slice(1).map((_, i) => parts.slice(0, i + 1).join('/'));
  return folders.find((folder) => belongsToTests(`${folder}/any`)) ?? file;
}
