import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, Problem } from '../../../config/problem.ts';
import { type Git, gitIn, parseConfig } from '../git.ts';
import { unquotePath } from '../quoting.ts';
import { FETCH_TIMEOUT_MS } from '../refs.ts';

/** A repository that files are checked out from: the user's, or a submodule's. No command of a run can change it. */
export interface Origin {
  /** Where git and its filters run. */
  folder: string;
  gitDir: string;
  commonDir: string;
  /** Its own first, then those that it borrows from. */
  objectFolders: [string, ...string[]];
  objectFormat: string;
  /** The few settings that matter to a copy. None holds a credential. */
  config: Record<string, string>;
}

const WANTED_CONFIG =
  '^(filter\\.|core\\.(attributesfile|sharedrepository)$|extensions\\.partialclone$|remote\\..*\\.promisor$|lfs\\.(storage|fetch(in|ex)clude)$|submodule\\..*\\.update$)';

export function gitOf({ folder, gitDir }: Pick<Origin, 'folder' | 'gitDir'>): Git {
  return gitIn(folder, { GIT_DIR: gitDir, GIT_WORK_TREE: folder });
}

export async function readOrigin(git: Git, folder: string): Promise<Origin> {
  const questions = ['--git-dir', '--git-common-dir', '--git-path', 'objects', '--show-object-format'];
  const answers = await git.text(['rev-parse', '--path-format=absolute', ...questions]);
  const [gitDir = '', commonDir = '', objects = '', objectFormat = ''] = answers.split('\n');
  const config = parseConfig((await git.probe(['config', '-z', '--get-regexp', WANTED_CONFIG])) ?? '');

  const borrows = existsSync(path.join(objects, 'info', 'alternates'));
  const counts = borrows ? await git.text(['count-objects', '--verbose']) : '';
  const borrowed = [...counts.matchAll(/^alternate: (.*)$/gm)].map(([, name = '']) => realpath(unquotePath(name)));
  const objectFolders = await Promise.all([realpath(objects), ...borrowed]);
  return { folder, gitDir, commonDir, objectFolders, objectFormat, config };
}

/** For fetching files. Otherwise the remote takes it that whoever has a commit has its files. */
export const WITHOUT_NEGOTIATION = { GIT_CONFIG_PARAMETERS: "'fetch.negotiationAlgorithm=noop'" };

/** The objects of a commit or tree that a partial clone lacks, as far as it can tell. */
export async function missingIn(git: Git, revision: string): Promise<string[]> {
  const listed = await git.text(['rev-list', '--objects', '--missing=print', '--max-count=1', revision, '--']);
  return listed.match(/(?<=^\?)\w+$/gm) ?? [];
}

/** In a partial clone, downloads the files of a commit or tree that are not here yet. */
export async function fetchMissing(origin: Origin, revision: string): Promise<void> {
  const remote = promisorOf(origin);
  if (!remote) return;
  const git = gitOf(origin);
  // A missing tree hides the files that it holds, so those take a second round.
  for (let round = 0; round < 2; round++) {
    const missing = await missingIn(git, revision);
    if (missing.length === 0) return;
    const options = [
      '--no-tags',
      '--no-prune',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '--filter=blob:none',
    ];
    await git
      .text(['fetch', '--quiet', ...options, '--stdin', '--', remote], {
        input: `${missing.join('\n')}\n`,
        env: WITHOUT_NEGOTIATION,
        signal: AbortSignal.timeout(5 * FETCH_TIMEOUT_MS),
      })
      .catch((error: unknown) => {
        const remedy = `Make \`git fetch ${remote}\` work there.`;
        throw new Problem(
          'unavailable',
          `${origin.folder} is a partial clone that lacks files. ${remedy} ${messageOf(error)}`,
        );
      });
  }
}

export function promisorOf({ config }: Origin): string | undefined {
  const key = Object.keys(config).find((name) => /^remote\..*\.promisor$/.test(name) && config[name] === 'true');
  return key?.slice('remote.'.length, -'.promisor'.length) ?? config['extensions.partialclone'];
}
