import { fingerprintOf } from '../../shapes/learning/lesson.ts';
import type { LessonTable } from '../../store/tables/lessons/lessons.ts';
import { type Git, splitRecords } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import { readBlobs } from '../../workspace/git/trees.ts';
import { canBeAdopted } from './curation.ts';
import { standingOf } from './evidence.ts';

export const BRANCH = 'burnish/learnings';
export const LEARNINGS = 'learnings.md';

/** How many versions of the file are searched for a lesson that was merged and then deleted. */
const VERSIONS_READ = 50;

/**
 * Retires the proposed lessons that people have taken over. Once one has been in the target's file, that file alone
 * says whether it holds. One that a person took off the branch is declined.
 */
export async function settleProposals(
  lessons: Pick<LessonTable, 'active' | 'retire'>,
  repository: Repository,
  targetOf: () => Promise<string>,
) {
  const { id: repositoryId, git } = repository;
  // A crash can leave a proven lesson on the branch with no record of that.
  const proposed = (await lessons.active(repositoryId))
    .filter(canBeAdopted)
    .filter(({ proposedAt, trial }) => proposedAt || standingOf(trial) === 'proven');
  const tip = proposed.length > 0 && (await findCommit(git, await targetOf()));
  if (!tip) return { adopted: [], declined: [] };
  const among = (entries: Set<string>) =>
    proposed.filter(({ text }) => entries.has(fingerprintOf(text))).map(({ id }) => id);

  const merged = among(await entriesEverIn(git, tip));
  const adopted = await lessons.retire({ repositoryId, ids: merged, because: 'adopted' });

  const branch = await findCommit(git, `refs/heads/${BRANCH}`);
  if (!branch) return { adopted, declined: [] };
  const kept = among(await entriesAt(git, branch));
  const dropped = among(await entriesEverIn(git, `${tip}..${branch}`)).filter((id) => !kept.includes(id));
  return { adopted, declined: await lessons.retire({ repositoryId, ids: dropped, because: 'declined' }) };
}

/** It brings a Markdown parser, which would slow the start of every server and run. */
export const loadLearningsFile = () => import('./learnings-file.ts');

/** The learnings file of a commit, in whatever letter case. */
export async function learningsAt(git: Git, commit: string) {
  const records = splitRecords(await git.text(['ls-tree', '-z', '--full-tree', commit]));
  const record = records.findLast((line) => line.toLowerCase().endsWith(`\t${LEARNINGS}`));
  if (!record) return undefined;
  const [mode = '', type, object = '', path = ''] = record.split(/\s/);
  return { path, mode, bytes: type === 'blob' ? await git.bytes(['cat-file', 'blob', object]) : Buffer.alloc(0) };
}

export async function entriesAt(git: Git, commit: string): Promise<Set<string>> {
  const file = await learningsAt(git, commit);
  return file ? (await loadLearningsFile()).entriesIn(file.bytes) : new Set();
}

async function entriesEverIn(git: Git, range: string): Promise<Set<string>> {
  const env = { GIT_LITERAL_PATHSPECS: undefined };
  const args = ['rev-list', '--full-history', `--max-count=${VERSIONS_READ}`, range, '--', `:(icase)${LEARNINGS}`];
  const commits = await git.text(args, { env });
  const changes = await git.text(['diff-tree', '--stdin', '-m', '--root', '--', `:(icase)${LEARNINGS}`], {
    env,
    input: `${commits}\n`,
  });
  const blobs = [...changes.matchAll(/^:\d+ 100\d+ \w+ (\w+)/gm)].map(([, blob = '']) => blob);
  const { entriesIn } = await loadLearningsFile();
  return new Set([...(await readBlobs(git, blobs)).values()].flatMap((bytes) => [...entriesIn(bytes)]));
}
