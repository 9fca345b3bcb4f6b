// A worker's clone of one checkout: its refs, the files of its HEAD, and what it lends.
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { readTextFile, writeWhole } from '../../../config/text-file.ts';
import type { Store } from '../../../store/store.ts';
import { outwaitOrphanedGit } from '../../../workspace/git/after-crash.ts';
import { gitIn, splitRecords } from '../../../workspace/git/git.ts';
import { createTurns, outwaitingOtherGits } from '../../../workspace/git/locks.ts';
import { MIRROR_MARK } from '../../../workspace/git/repository.ts';
import { createBorrowedFiles } from './borrowed-files.ts';
import { createCommits, updateRefs, type Visit } from './commits.ts';
import { type GitState, MIRRORED_REFS, PERSONAL_ATTRIBUTES, parseRefs, REF_FORMAT, shallowOf } from './git-state.ts';
import { largeFileSender } from './large-files.ts';
import { lockOf, noteUse, STATE_FILE, type Use } from './last-use.ts';
import { IGNORE_FILE } from './lent-files.ts';
import { untilAborted } from './link.ts';
import { layOut } from './submodules.ts';
import { clearAfterRestart, tidyIfDue } from './upkeep.ts';

export type Mirror = ReturnType<typeof createMirror>;

interface Entry {
  /** For the sandbox. */
  hidden: string[];
  use: Use;
}

/** All that the coordinator has, also where it is shallow itself. */
const ALL_HISTORY = '--depth=2147483647';
const FILTER_OFF = ['smudge=', 'clean=', 'process=', 'required=false'];
/** A file for each would be slow to read. */
const MANY_REFS = 100;

/** Only one process may use it. Each step can be cut short and done again. */
export function createMirror(store: Store, root: string) {
  const gitDir = path.join(root, '.git');
  const git = gitIn(root, { GIT_CEILING_DIRECTORIES: path.dirname(root) });
  const stateFile = path.join(root, STATE_FILE);
  const inTurn = createTurns();
  const commits = createCommits(git, gitDir);
  // It exits with 1 for the files that are there already.
  const files = createBorrowedFiles(root, () =>
    writeFiles(['checkout-index', '--all', '--quiet'], current?.state).catch(() => {}),
  );
  let current: { digest: string; state: GitState } | undefined;
  let mark: string | undefined;
  let isRecovered = false;

  /** At the first job, after an update that broke off, and when someone has deleted the folder. */
  async function recover(use: Use): Promise<void> {
    // It may just have been found unused, and its caches be going.
    await store.exclusively(lockOf(root), async () => {
      await mkdir(root, { recursive: true, mode: 0o700 });
      noteUse(root, use);
    });
    if (!isRecovered && existsSync(gitDir)) {
      await outwaitOrphanedGit(store.home, [root]);
      await clearAfterRestart(git, gitDir);
    }
    isRecovered = true;
    current = JSON.parse((await readTextFile(stateFile)) || 'null') ?? undefined;
    mark = undefined;
    commits.forget();
  }

  async function followRefs(visit: Visit): Promise<{ state: GitState }> {
    const next = await visit.link.ask<{ digest: string; state: GitState }>('state');
    if (next.digest === current?.digest) return next;
    const { state } = next;
    await layOut(gitDir, { ...state, config: configOf(state), head: current?.state.head });
    for (const [name, text] of Object.entries(state.texts)) await writeWhole(path.join(gitDir, name), text);

    const had = parseRefs(await git.text(['for-each-ref', REF_FORMAT, ...MIRRORED_REFS]));
    const changed = Object.entries(state.refs).filter(([name, value]) => had[name] !== value);
    const direct = changed.filter(([, value]) => !value.startsWith('ref: '));
    const isDeepened = (await shallowOf(gitDir)).some((commit) => !state.shallow.includes(commit));
    const tips = (isDeepened ? Object.values(state.refs) : direct.map(([, tip]) => tip)).filter(
      (tip) => !tip.startsWith('ref: '),
    );
    const hasMoved = state.headCommit !== current?.state.headCommit;
    if (state.headCommit && hasMoved) tips.push(state.headCommit);
    await commits.fetch({ ...visit, state }, tips, isDeepened ? [ALL_HISTORY] : []);

    // From here on the old state is no longer true.
    await rm(stateFile, { force: true });
    // Apart, since `a` may give way to `a/b`.
    await updateRefs(
      git,
      Object.keys(had).flatMap((name) => (name in state.refs ? [] : `delete ${name}`)),
    );
    await updateRefs(
      git,
      direct.map(([name, tip]) => `update ${name} ${tip}`),
    );
    if (direct.length > MANY_REFS) await outwaitingOtherGits(() => git.text(['pack-refs', '--all']));
    for (const [name, value] of changed) {
      if (value.startsWith('ref: ')) await git.text(['symbolic-ref', name, value.slice('ref: '.length)]);
    }
    await writeWhole(path.join(gitDir, 'HEAD'), `${state.head}\n`);
    if (state.headCommit && hasMoved) await checkOut(visit, state.headCommit, state);
    await writeWhole(stateFile, JSON.stringify(next));
    current = next;
    return next;
  }

  function configOf({ config, partial }: GitState): Record<string, string> {
    const promisor = partial && {
      [`remote.${partial.remote}.promisor`]: 'true',
      [`remote.${partial.remote}.partialclonefilter`]: partial.filter,
    };
    return { ...config, ...promisor, 'core.attributesfile': path.join(gitDir, PERSONAL_ATTRIBUTES) };
  }

  /** Checks are detected from these files, and servers and agents start among them. They are as committed, with no filter. */
  async function checkOut(visit: Visit, commit: string, state: GitState): Promise<void> {
    await commits.fetchFiles({ ...visit, state }, commit);
    // The committed one must not stand in for the lent one, even for a moment.
    const entries = splitRecords(await git.text(['ls-tree', '-z', commit]));
    const kept = entries.filter((entry) => !entry.toLowerCase().endsWith(`\t${IGNORE_FILE}`));
    const input = kept.map((entry) => `${entry}\0`).join('');
    const tree = kept.length === entries.length ? commit : await git.text(['mktree', '-z', '--missing'], { input });
    await writeFiles(['read-tree', '--reset', '-u', tree], state);
  }

  function writeFiles(args: string[], state?: GitState): Promise<string> {
    const drivers = new Set(Object.keys(state?.config ?? {}).flatMap((key) => /^filter\..*\./.exec(key)?.[0] ?? []));
    const off = [...drivers].flatMap((driver) => FILTER_OFF.flatMap((setting) => ['-c', driver + setting]));
    return git.text([...off, ...args], { env: { GIT_LFS_SKIP_SMUDGE: '1' } });
  }

  async function follow(visit: Visit, { hidden, use }: Entry): Promise<GitState> {
    const { name, home, gitDigest } = visit.order;
    visit.link.signal.throwIfAborted();
    if (!current || !existsSync(stateFile)) await recover(use);
    else noteUse(root, use);
    const { state } = current?.digest === gitDigest ? current : await followRefs(visit);
    const text = JSON.stringify({ name, home, hidden });
    if (text !== mark) await writeWhole(path.join(root, MIRROR_MARK), text);
    mark = text;
    await files.follow(visit);
    return state;
  }

  return {
    root,
    commits,
    sendLargeFiles: largeFileSender(gitDir),

    /** Brings it up to date for a job, and gives the state that it then has. */
    enter: (visit: Visit, entry: Entry) =>
      untilAborted(
        inTurn(() => follow(visit, entry)),
        visit.link.signal,
      ),

    leave(visit: Visit): void {
      void inTurn(async () => files.release(visit));
      // No job waits for this.
      if (existsSync(stateFile)) tidyIfDue(git, gitDir).then((did) => did && commits.forget(), console.error);
    },
  };
}
