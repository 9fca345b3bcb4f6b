// Finds the commits with which people have edited or reverted a run's change, and stores each as a signal.

import { groupBy } from '../../config/group-by.ts';
import { DAY_MS } from '../../config/time.ts';
import type { Project } from '../../jobs/project.ts';
import { changesCode } from '../../memory/lessons/cited-code.ts';
import { isChangelog } from '../../memory/recall/conventions/changelog.ts';
import { type Commit, type Mainline, readChanges, readMainline } from '../../rewards/outcomes/history/commits.ts';
import { currentPath, unpack } from '../../rewards/outcomes/trail/trail.ts';
import { makerOf } from '../../shapes/maker.ts';
import type { DeliveredRun } from '../../store/tables/outcomes.ts';
import { OWN_EMAIL } from '../../workspace/git/environment.ts';
import type { ChangedFile } from '../../workspace/git/trees.ts';
import { authorOf, type Vouch } from './authors.ts';
import { noteFoldedEdits } from './folded-edits.ts';
import { inOwnWords } from './own-words.ts';

/** Later than this after the landing, an edit is further work and no correction. */
const EDIT_WINDOW_MS = 30 * DAY_MS;
/** So many commits right after the landing, on its day, may add what the change has left out. */
const NEXT_COMMITS = 3;

/** A commit that may correct a run, if it changes the right files. */
interface Suspect {
  commit: Commit;
  run: DeliveredRun;
  kind: 'edit' | 'revert';
  concerns(files: ChangedFile[]): boolean;
}

/** Each commit is looked at once. It goes by the trails that the `outcomes` job has left. */
export async function noteCommits(project: Project, tip: string, { vouch, stop }: { vouch: Vouch; stop: AbortSignal }) {
  const { store, repository, isHidden, scrub } = project;
  const { git, id: repositoryId } = repository;
  const runs = (await store.outcomes.delivered(repositoryId)).filter(
    ({ outcome }) => outcome.landing || outcome.revertedBy,
  );
  if (runs.length === 0) return;

  const mainline = await readMainline(git, tip);
  const seen = new Set(await store.signals.keys(repositoryId));
  // A squash puts a person's name on Burnish's work, so its edits are looked for apart.
  const landings = new Set(runs.map(({ outcome }) => outcome.landing?.commit));
  const keyOf = ({ sha }: Commit) => `commit/${sha}`;
  const isNew = ({ commit }: Suspect) =>
    commit.parents.length === 1 &&
    commit.authorEmail !== OWN_EMAIL &&
    !landings.has(commit.sha) &&
    !seen.has(keyOf(commit));
  const suspects = [
    ...groupBy(
      runs
        .toReversed()
        .flatMap((run) => suspectsOf(run, mainline))
        .filter(isNew),
      ({ commit }) => commit,
    ),
  ];
  const rangeOf = ({ sha, parents: [from = sha] }: Commit) => ({ from, to: sha });
  const changes = await readChanges(
    git,
    suspects.map(([commit]) => rangeOf(commit)),
  );

  for (const [i, [commit, ofCommit]] of suspects.entries()) {
    stop.throwIfAborted();
    const concerned = ofCommit.filter(({ concerns }) => concerns(changes[i] ?? []));
    const { run, kind } = concerned.find((suspect) => suspect.kind === 'revert') ?? concerned[0] ?? ofCommit[0];
    const author = concerned.length > 0 ? await authorOf(git, commit, mainline) : undefined;
    const isHeard =
      author?.isPerson &&
      (await changesCode({ git, isHidden }, rangeOf(commit))) &&
      (author.hasPushed || (await vouch(commit.sha)));
    const [{ words = '' } = {}] = inOwnWords({ kind, remarks: [{ words: commit.message }] }, scrub).remarks;
    const signal = { repositoryId, key: keyOf(commit), kind, runId: run.id, at: new Date(commit.time).toISOString() };
    await store.signals.add([
      isHeard
        ? {
            ...signal,
            createdBy: makerOf('git', author.name),
            remarks: [{ words, author: author.name, commit: commit.sha }],
            change: { from: run.base, to: run.commit },
          }
        : { ...signal, remarks: [], lessonIds: [] },
    ]);
  }
  const whole = runs.filter((run) => builtOnRun(run, mainline).length === 0);
  await noteFoldedEdits(project, { runs: whole, mainline, seen }, { vouch, stop });
}

function suspectsOf(run: DeliveredRun, mainline: Mainline): Suspect[] {
  const { steps, stepOf } = mainline;
  const { landing, revertedBy } = run.outcome;
  const trail = unpack(run.trail, run);
  if (!trail) return [];
  const indexOf = (sha: string | null | undefined) => stepOf.get(sha ?? '') ?? steps.length;
  const broughtBy = (sha: string | null | undefined) => steps[indexOf(sha)]?.brought ?? [];
  const suspect = (commits: Commit[], kind: Suspect['kind'], concerns: Suspect['concerns']) =>
    commits.map((commit) => ({ commit, run, kind, concerns }));

  const own = new Set([
    ...trail.files.flatMap(({ path }) => [path, currentPath(trail, path)]),
    ...trail.added.map(({ path }) => path),
  ]);
  const touchesOwn = (files: ChangedFile[]) => files.some(({ path }) => own.has(path));
  const reverts = suspect(broughtBy(revertedBy), 'revert', touchesOwn);
  if (!landing) return reverts;

  const landedAt = Date.parse(landing.at);
  // What the trail has not reached cannot be judged yet.
  const following = steps
    .slice(indexOf(landing.commit) + 1, indexOf(trail.seen) + 1)
    .filter(({ time }) => time <= landedAt + EDIT_WINDOW_MS);
  const editing = following.filter(({ sha }) => trail.editedBy?.includes(sha)).flatMap(({ brought }) => brought);
  const names = [run.id, run.commit.slice(0, 7), landing.commit.slice(0, 7)];
  const naming = following
    .flatMap(({ brought }) => brought)
    .filter(({ message }) => names.some((name) => message.includes(name)));
  const next = following.slice(0, NEXT_COMMITS).filter(({ time }) => time <= landedAt + DAY_MS);
  const onBranch = builtOnRun(run, mainline);
  return [
    ...reverts,
    ...suspect([...editing, ...onBranch], 'edit', touchesOwn),
    // What a change has left out is added without touching its lines.
    ...suspect(naming, 'edit', () => true),
    ...suspect([...onBranch, ...next], 'edit', (files) =>
      files.every(({ path }) => own.has(path) || isChangelog(path)),
    ),
  ];
}

/** What people added to the run's branch before it landed, whether or not they then rebased it. */
function builtOnRun({ id, base, commit, outcome }: DeliveredRun, { steps, stepOf }: Mainline): Commit[] {
  const landed = stepOf.get(outcome.landing?.commit ?? '') ?? -1;
  const arrived = steps.slice((stepOf.get(base) ?? landed - 1) + 1, landed + 1).flatMap(({ brought }) => brought);
  const isOwn = ({ sha, authorEmail, message }: Commit) =>
    sha === commit || (authorEmail === OWN_EMAIL && message.includes(id));
  const found = new Set(arrived.filter(isOwn));
  for (const { sha } of found) for (const child of arrived) if (child.parents.includes(sha)) found.add(child);
  return [...found].filter(({ authorEmail, parents }) => authorEmail !== OWN_EMAIL && parents.length === 1);
}
