import { constants } from 'node:fs';
import { access, readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { type Git, gitIn, splitRecords } from '../../git/git.ts';
import { commonDirOf } from '../../git/repository.ts';
import { shellWord } from '../../shell/word.ts';

/** A repository's pre-commit hook, and how to run it as a check. */
export interface PreCommitHook {
  kind: 'pre-commit' | 'lefthook' | 'husky' | 'script';
  /** Where it was found, from the checkout's root. */
  file: string;
  command: string;
  /** The files that the command reads, which the Coder must not be able to soften. */
  frozen: string[];
  /** What `checks.setup` has to do for it, while there is a network. */
  setup?: string;
  /** What to run and commit first, for a hook that is in no commit and so in no worktree. */
  copy?: string;
}

/** A hook looks at what is staged. This stages the change in an index of its own, so the Coder's `git diff` stays. */
const STAGE = 'export GIT_INDEX_FILE="$PWD/.git/hook-index" && git read-tree HEAD && git add -A';
const WITH_PACKAGES = 'PATH="$PWD/node_modules/.bin:$PATH"';
const PRE_COMMIT = 'PRE_COMMIT_HOME="$PWD/.git/pre-commit" pre-commit';

export async function findPreCommitHook(root: string): Promise<PreCommitHook | undefined> {
  const git = gitIn(root);
  const tracked = splitRecords(await git.text(['ls-files', '-z']));
  const textOf = (file: string) => readFile(path.join(root, file), 'utf8').catch(() => '');
  const offer = (kind: PreCommitHook['kind'], file: string, run: string): PreCommitHook => ({
    kind,
    file,
    command: `(${STAGE} && ${run})`,
    frozen: [file],
  });

  const husky = '.husky/pre-commit';
  if (tracked.includes(husky)) {
    // Before version 9 a hook loads a helper that is in no commit.
    const script = (await textOf(husky)).includes('husky.sh') ? `-c "$(grep -v husky.sh ${husky})" ${husky}` : husky;
    return offer('husky', husky, `${WITH_PACKAGES} sh -e ${script}`);
  }

  const lefthook = tracked.find((file) => /^(\.|\.config\/)?lefthook\.(ya?ml|toml|jsonc?)$/.test(file));
  if (lefthook && (await textOf(lefthook)).includes('pre-commit')) {
    return offer('lefthook', lefthook, `${WITH_PACKAGES} lefthook run pre-commit`);
  }

  const framework = '.pre-commit-config.yaml';
  if (tracked.includes(framework)) {
    return { ...offer('pre-commit', framework, `${PRE_COMMIT} run`), setup: `${PRE_COMMIT} install-hooks` };
  }

  const installed = await installedHook(git, root);
  if (!installed) return undefined;
  if (tracked.includes(installed)) return offer('script', installed, shellWord(`./${installed}`));
  const shared = '.githooks/pre-commit';
  const copy = installed === shared ? '' : `mkdir -p .githooks && cp ${shellWord(installed)} ${shared} && `;
  return { ...offer('script', shared, `./${shared}`), file: installed, copy: `${copy}git add -f ${shared}` };
}

/** The hook that the user's own `git commit` would run, with links followed. */
async function installedHook(git: Git, root: string): Promise<string | undefined> {
  const hooksPaths = splitRecords(await git.text(['config', '-z', '--type=path', '--get-all', 'core.hooksPath']));
  // The last value is the one by which Burnish turns hooks off.
  const configured = hooksPaths.at(-2);
  const folder = configured ?? path.join(await commonDirOf(git), 'hooks');
  try {
    const file = await realpath(path.resolve(root, folder, 'pre-commit'));
    await access(file, constants.X_OK);
    return path.relative(root, file);
  } catch {
    return undefined;
  }
}
