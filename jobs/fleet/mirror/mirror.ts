// A worker's clone of one checkout: its refs, the files of its HEAD, and what it lends.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { readTextFile, writeWhole } from '../../../config/text-file.ts';
import type { Store } from '../../../store/store.ts';
import { outwaitOrphanedGit } from '../../../workspace/git/after-crash.ts';
import { removeAll } from '../../../workspace/git/files/folders.ts';
import { gitIn, splitRecords } from '../../../workspace/git/git.ts';
import { createTurns, outwaitingOtherGits } from '../../../workspace/git/locks.ts';
import { areWhole } from '../../../workspace/git/presence.ts';
import { toLines } from '../../../workspace/git/quoting.ts';
import { MIRROR_MARK } from '../../../workspace/git/repository.ts';
import { missingIn, WITHOUT_NEGOTIATION } from '../../../workspace/git/setup/origin.ts';
import { createBorrowedFiles } from './borrowed-files.ts';
import { type GitState, MIRRORED_REFS, PERSONAL_ATTRIBUTES, parseRefs, REF_FORMAT, shallowOf } from './git-state.ts';
import { largeFilesIn } from './large-files.ts';
import { IGNORE_FILE } from './lent-files.ts';
import type { Link } from './link.ts';
import type { CheckoutOrder } from './order.ts';
import type { Holdings, Question } from './serve.ts';
import { fetchSubmodules, layOut } from './submodules.ts';

export type Mirror = ReturnType<typeof createMirror>;

/** One job's reason to be here. */
export interface Visit {
  link: Link;
  order: CheckoutOrder;
}

/** All that the coordinator has, also where it is shallow itself. */
const ALL_HISTORY = '--depth=2147483647';
const FILTER_OFF = ['smudge=', 'clean=', 'process=', 'required=false'];
const MOST_REMEMBERED = 10_000;

/** Only one process may use it. Each step can be cut short and done again. */
export function createMirror(store: Store, root: string) {
  const gitDir = path.join(root, '.git');
  const git = gitIn(root, { GIT_CEILING_DIRECTORIES: path.dirname(root) });
  const stateFile = path.join(gitDir, 'burnish-state.json');
  const inTurn = createTurns();
  const files = createBorrowedFiles(root, () =>
    writeFiles(['checkout-index', '--all', '--quiet'], current?.state).catch(() => {}),
  );
  const largeFiles = largeFilesIn(git, gitDir);
  /** Commits that are here with their history, and those that are ready to be checked out too. */
  const [whole, furnished] = [new Set<string>(), new Set<string>()];
  const branchTips = new Map<string, string | undefined>();
  let current: { digest: string; state: GitState } | undefined;
  let mark: string | undefined;
  /** False at first, and after a step that failed: a git may have been killed. */
  let isSound = false;

  function step<T>(work: () => Promise<T>): Promise<T> {
    return inTurn(async () => {
      if (!isSound || !existsSync(stateFile)) await recover();
      isSound = false;
      const result = await work();
      isSound = true;
      return result;
    });
  }

  async function recover(): Promise<void> {
    await mkdir(root, { recursive: true, mode: 0o700 });
    // The first time, no job of this worker has a git at work here.
    if (mark === undefined && existsSync(gitDir)) {
      await outwaitOrphanedGit(store.home, [root, gitDir]);
      await removeLeftovers(gitDir);
    }
    current = JSON.parse((await readTextFile(stateFile)) || 'null') ?? undefined;
    mark = '';
    for (const known of [whole, furnished, branchTips]) known.clear();
  }

  function fetch({ link }: Visit, objects: string[], { partial }: GitState, more: string[] = []): Promise<void> {
    const options = ['--update-shallow', ...(partial ? [`--filter=${partial.filter}`] : []), ...more];
    return link.fetch(git, objects, { remote: partial?.remote, options });
  }

  async function updateRefs(commands: string[]): Promise<void> {
    if (commands.length === 0) return;
    await outwaitingOtherGits(() => git.text(['update-ref', '--no-deref', '--stdin'], { input: toLines(commands) }));
  }

  async function followRefs(visit: Visit): Promise<void> {
    const next = await visit.link.ask<{ digest: string; state: GitState }>('state');
    if (next.digest === current?.digest) return;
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
    await fetch(visit, tips, state, isDeepened ? [ALL_HISTORY] : []);

    // From here on the old state is no longer true.
    await rm(stateFile, { force: true });
    // Apart, since `a` may give way to `a/b`.
    await updateRefs(Object.keys(had).flatMap((name) => (name in state.refs ? [] : `delete ${name}`)));
    await updateRefs(direct.map(([name, tip]) => `update ${name} ${tip}`));
    if (direct.length > 100) await outwaitingOtherGits(() => git.text(['pack-refs', '--all']));
    for (const [name, value] of changed) {
      if (value.startsWith('ref: ')) await git.text(['symbolic-ref', name, value.slice('ref: '.length)]);
    }
    await writeWhole(path.join(gitDir, 'HEAD'), `${state.head}\n`);
    if (state.headCommit && hasMoved) await checkOut(visit, state.headCommit, state);
    await writeWhole(stateFile, JSON.stringify(next));
    current = next;
    for (const tip of tips) whole.add(tip);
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
    await fetchFiles(visit, commit, state);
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

  /** In a partial clone. */
  async function fetchFiles(visit: Visit, commit: string, { partial }: GitState): Promise<void> {
    // A missing tree hides the files that it holds, so those take a second round.
    for (let round = 0; partial && round < 2; round++) {
      const missing = await missingIn(git, commit);
      if (missing.length === 0) return;
      if (round === 0) await visit.link.ask('holdings', { commits: [commit], withFiles: true } satisfies Question);
      await visit.link.fetch(git.with(WITHOUT_NEGOTIATION), missing, {
        remote: partial.remote,
        options: ['--filter=blob:none'],
      });
    }
  }

  async function fetchCommits(visit: Visit, state: GitState, commits: string[], branches: string[]): Promise<void> {
    const unknown = commits.filter((commit) => !whole.has(commit));
    const isHere = unknown.length === 0 || (!state.partial && (await areWhole(git, unknown)));
    const question: Question = { commits: isHere ? [] : unknown, branches };
    const held = isHere && branches.length === 0 ? undefined : await visit.link.ask<Holdings>('holdings', question);
    const wanted = [...(held?.commits ?? []), ...Object.values(held?.branches ?? {})].filter((one) => !whole.has(one));
    await fetch(visit, wanted, state);
    if (whole.size > MOST_REMEMBERED) for (const known of [whole, furnished, branchTips]) known.clear();
    for (const commit of isHere ? [...unknown, ...wanted] : wanted) whole.add(commit);

    const tips = branches.map((name) => [name, held?.branches[name]] as const);
    const moved = tips.filter(([name, tip]) => !branchTips.has(name) || branchTips.get(name) !== tip);
    await updateRefs(moved.map(([name, tip]) => (tip ? `update ${name} ${tip}` : `delete ${name}`)));
    for (const [name, tip] of moved) branchTips.set(name, tip);
  }

  async function furnish(visit: Visit, state: GitState, commit: string): Promise<void> {
    await fetchFiles(visit, commit, state);
    if (visit.order.hasLargeFiles) await largeFiles.fetch(visit.link, commit);
    if (visit.order.hasSubmodules) await fetchSubmodules(visit.link, { gitDir, commit });
    furnished.add(commit);
  }

  return {
    root,
    files,
    largeFiles,

    /** Brings it up to date for a job, and gives the state that it then has. */
    follow: (visit: Visit, hidden: string[]): Promise<GitState> =>
      step(async () => {
        const { name, gitDigest } = visit.order;
        if (current?.digest !== gitDigest) await followRefs(visit);
        const text = JSON.stringify({ name, hidden });
        if (text !== mark) await writeWhole(path.join(root, MIRROR_MARK), text);
        mark = text;
        await files.follow(visit);
        if (!current) throw new Error('A mirror has no state after it was brought up to date.');
        return current.state;
      }),

    /** `branches` are runs' branches, by their full names. With `toCheckOut`, the commits get all that a worktree needs. */
    provide: (visit: Visit, state: GitState, wanted: { commits: string[]; branches: string[]; toCheckOut: boolean }) =>
      step(async () => {
        await fetchCommits(visit, state, wanted.commits, wanted.branches);
        for (const commit of wanted.toCheckOut ? wanted.commits : []) {
          if (whole.has(commit) && !furnished.has(commit)) await furnish(visit, state, commit);
        }
      }),
  };
}

/** The locks and the half-written packs of a git that was killed. */
async function removeLeftovers(gitDir: string): Promise<void> {
  for (const entry of await readdir(gitDir, { withFileTypes: true })) {
    const place = path.join(gitDir, entry.name);
    if (/\.lock$|^tmp_(pack|idx)_|^pack-\w+\.keep$/.test(entry.name)) await removeAll(place);
    else if (entry.isDirectory() && !/objects\/\w\w$/.test(place)) await removeLeftovers(place);
  }
}
