import { chmodSync, existsSync, readdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { addSubmodule, opened, useEnv, worktreeOf } from '../../test/support/checkout.ts';
import { repository, scratch } from '../../test/support/repository.ts';
import { patchOf, visibleDiff } from './diff.ts';
import { advanceBranch, keepCommit, resolveCommit, writeNote } from './refs.ts';
import { replayCommits } from './replay.ts';
import { findCheckout } from './repository.ts';
import { workingTree } from './uncommitted.ts';

const FILES = { 'src/lf.txt': 'one\n\ntwo\n', 'src/crlf.txt': 'one\r\n\r\ntwo\r\n', 'tool.sh': 'true\n' };

function fileWith(text) {
  const file = path.join(scratch(), 'file');
  writeFileSync(file, text);
  return file;
}

const pairs = (settings) => settings.split(' ').map((setting) => setting.split('='));

/** The same settings at every level: system, global, repository and environment. */
const configured = (settings) => (repo) => {
  for (const pair of pairs(settings)) repo.git('config', ...pair);
  const file = fileWith('');
  for (const pair of pairs(settings)) repo.git('config', '--file', file, ...pair);
  const variables = pairs(settings).flatMap(([key, value], i) => [
    [`GIT_CONFIG_KEY_${i}`, key],
    [`GIT_CONFIG_VALUE_${i}`, value],
  ]);
  const home = scratch();
  renameSync(file, path.join(home, '.gitconfig'));
  useEnv({
    HOME: home,
    GIT_CONFIG_SYSTEM: path.join(home, '.gitconfig'),
    GIT_CONFIG_COUNT: pairs(settings).length,
    ...Object.fromEntries(variables),
  });
};

const cloned =
  (...options) =>
  (repo) => {
    const root = path.join(scratch(), 'a "clone" é');
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.git('clone', '--quiet', ...options, options.includes('--shared') ? repo.root : `file://${repo.root}`, root);
    return root;
  };

const attributed = (text) => (repo) => {
  repo.save({ '.gitattributes': text });
  repo.git('add', '.gitattributes');
  repo.git('commit', '--quiet', '--message=Add attributes');
};

/** Each shapes the checkout, and may return another one to work in. */
const CASES = {
  'no identity': configured('user.useConfigOnly=true'),
  signing: configured('commit.gpgSign=true gpg.program=false log.showSignature=true'),
  'autocrlf=true': configured('core.autocrlf=true core.safecrlf=true core.eol=crlf'),
  'autocrlf=input': configured('core.autocrlf=input core.safecrlf=true'),
  'text over files committed with CRLF': attributed('* text\n'),
  'eol=lf over files committed with CRLF': attributed('*.txt eol=lf\n'),
  'eol=crlf': attributed('*.txt text eol=crlf\n'),
  'a poor file system': configured('core.fileMode=false core.symlinks=false core.ignoreCase=true'),
  'trust in times': configured('core.ignoreStat=true core.trustCtime=false core.checkStat=minimal'),
  'index features': (repo) => {
    configured('core.splitIndex=true core.untrackedCache=true index.version=4 feature.manyFiles=true')(repo);
    repo.git('update-index', '--split-index', '--untracked-cache');
  },
  'diff and colour settings': configured(
    'diff.noprefix=true diff.external=false diff.context=0 diff.suppressBlankEmpty=true diff.orderFile=none color.ui=always color.diff=always',
  ),
  encodings: configured('i18n.commitEncoding=ISO-8859-1 i18n.logOutputEncoding=UTF-16'),
  'notes and merge settings': configured(
    'core.notesRef=refs/notes/mine notes.displayRef=* merge.default=none rerere.enabled=true commit.cleanup=strip',
  ),
  'a template': (repo) => {
    const template = repository();
    template.save({ config: '[core]\nautocrlf = true\n', 'info/exclude': '*\n' });
    configured(`init.templateDir=${template.root} init.defaultBranch=other`)(repo);
  },
  'personal excludes and attributes': (repo) => {
    repo.save({ '.git/info/exclude': '*.txt\n', '.git/info/attributes': '* text eol=crlf\n' });
    configured(`core.excludesFile=${fileWith('*\n')} core.attributesFile=${fileWith('* -diff text\n')}`)(repo);
  },
  'safe.bareRepository': configured('safe.bareRepository=explicit safe.directory=/nowhere'),
  'a sparse checkout': (repo) => void repo.git('sparse-checkout', 'set', 'other'),
  'a sparse index': (repo) => {
    repo.git('config', 'index.sparse', 'true');
    repo.git('sparse-checkout', 'init', '--cone');
  },
  'a blobless clone': cloned('--filter=blob:none', '--sparse'),
  'a treeless clone': cloned('--filter=tree:0', '--no-checkout'),
  'a shallow clone': cloned('--depth=1'),
  'borrowed objects': cloned('--shared'),
  'a linked worktree with its own settings': (repo) => {
    const root = path.join(scratch(), 'linked');
    repo.git('config', 'extensions.worktreeConfig', 'true');
    repo.git('worktree', 'add', '--quiet', root);
    repo.git('-C', root, 'config', '--worktree', 'core.autocrlf', 'true');
    return root;
  },
  'core.worktree': (repo) => void repo.git('config', 'core.worktree', repo.root),
  'a checkout that is a submodule': (repo) => {
    const parent = repository({ a: '' });
    addSubmodule(parent, repo, 'inner');
    return path.join(parent.root, 'inner');
  },
  'SHA-256': (repo) => {
    renameSync(path.join(repo.root, '.git'), path.join(scratch(), 'old'));
    repo.git('init', '--quiet', '--object-format=sha256');
    repo.commit({});
  },
  'replace refs': (repo) =>
    void repo.git('replace', repo.git('rev-parse', 'HEAD:src/lf.txt'), repo.git('rev-parse', 'HEAD:tool.sh')),
  "git's variables": () =>
    useEnv({
      GIT_DIR: scratch(),
      GIT_WORK_TREE: scratch(),
      GIT_INDEX_FILE: fileWith('x'),
      GIT_OBJECT_DIRECTORY: scratch(),
      GIT_NAMESPACE: 'elsewhere',
      GIT_TRACE: '/dev/stdout',
      GIT_AUTHOR_DATE: 'no date',
      GIT_DEFAULT_HASH: 'sha256',
      GIT_DIFF_OPTS: '--unified=0',
      GIT_EXTERNAL_DIFF: 'false',
      GIT_GLOB_PATHSPECS: '1',
      GIT_NOTES_REF: 'refs/notes/mine',
    }),
};

it.each(Object.keys(CASES))('a commit holds just the edits, with %s', async (name) => {
  const repo = repository(FILES);
  chmodSync(path.join(repo.root, 'tool.sh'), 0o755);
  symlinkSync('tool.sh', path.join(repo.root, 'link'));
  repo.commit({});
  const root = await findCheckout(CASES[name](repo) ?? repo.root);
  const checkout = opened(root);
  const { git } = checkout;
  const plain = (...args) => repo.git('-C', root, '--no-replace-objects', ...args);
  const gitDir = plain('rev-parse', '--absolute-git-dir');
  const state = () => [plain('ls-files', '--stage', '-t'), plain('config', '--list'), readdirSync(root)];
  const [before, indexes] = [state(), readdirSync(gitDir).filter((file) => file.includes('index'))];

  const base = await resolveCommit(git, 'HEAD');
  const { worktree, sh, read } = await worktreeOf(root);
  expect(sh('test -x tool.sh; readlink link; git log -1 --format=%H')).toBe(`tool.sh\n${base}\n`);
  expect((await worktree.objectFolders()).filter(existsSync)).toHaveLength(name === 'borrowed objects' ? 2 : 1);
  for (const file of ['src/lf.txt', 'src/crlf.txt']) {
    writeFileSync(path.join(worktree.root, file), read(file).replace('two', 'TWO'));
  }
  sh('echo new > src/new.txt; chmod +x src/new.txt');

  const message = 'Café\n\n# Kept\n';
  const commit = await keepCommit(checkout, { name: 'a', tree: await worktree.snapshot(), parent: base, message });
  await writeNote(checkout, commit, 'reward');
  expect(await advanceBranch(checkout, 'burnish/a', commit)).toBe(true);
  const { commits } = await replayCommits(checkout, { base, tip: commit, onto: base });
  await worktree.remove();

  const range = { from: base, to: commits[0] };
  for (const diff of [String(await patchOf(git, range)), await visibleDiff(git, range, () => false)]) {
    expect(diff.split('\n').filter((line) => /^([-+ ](?![-+])|\+\+\+|\w+ (file )?mode)/.test(line))).toEqual([
      ...['+++ b/src/crlf.txt', ' one\r', ' \r', '-two\r', '+TWO\r'],
      ...['+++ b/src/lf.txt', ' one', ' ', '-two', '+TWO'],
      ...['new file mode 100755', '+++ b/src/new.txt', '+new'],
    ]);
  }
  expect(plain('cat-file', 'commit', commits[0])).toMatch(/\ncommitter Burnish [^\n]+\n\nCafé\n\n# Kept$/);
  expect(plain('notes', '--ref=burnish', 'show', commit)).toBe('reward');
  expect(await git.text(['ls-tree', await workingTree(checkout), 'src'])).toMatch(/treeless/.test(name) ? /^$/ : /src/);
  expect(state()).toEqual(before);
  expect(readdirSync(gitDir).filter((file) => file.includes('index'))).toEqual(indexes);
});
