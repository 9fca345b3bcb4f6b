// How a worker that shares no folder with its coordinator gets a project to work in.
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { readToken } from '../../../config/secrets/token.ts';
import { commandsIn } from '../../../config/sections/checks.ts';
import { CHECK_NAMES } from '../../../shapes/check.ts';
import { HASH } from '../../../workspace/git/ask-once.ts';
import { areWhole } from '../../../workspace/git/presence.ts';
import { copyBase } from '../../../workspace/git/setup/copy-base.ts';
import { readOrigin } from '../../../workspace/git/setup/origin.ts';
import { type Host, openCopy, openProject, type Project } from '../../project.ts';
import { holdCopyFolder } from '../../recovery/copies.ts';
import type { Stay, Visit } from './commits.ts';
import { termsOfCopies } from './copy-terms.ts';
import { environmentOf, mask } from './environment.ts';
import { type GitState, RUNS_BRANCH } from './git-state.ts';
import { fetchLargeFiles } from './large-files.ts';
import { MIRRORS, toUse } from './last-use.ts';
import { type Access, linkTo } from './link.ts';
import { createMirror, type Mirror } from './mirror.ts';
import type { ProjectOrder } from './order.ts';
import type { Holdings } from './serve.ts';

export interface Mirrored {
  project: Project;
  /** Fetches those of these commits that it lacks, ready to be checked out. One that the coordinator lacks too is passed over. */
  provide(commits: string[]): Promise<void>;
  /** Fetches other runs' commits to be compared, and makes their `branches` as they are on the coordinator. */
  compareWith(others: { commits: string[]; branches: string[] }): Promise<void>;
  /** Gives the coordinator the Git LFS files that work here has made. A commit or a snapshot holds only their pointers. */
  sendLargeFiles(): Promise<void>;
  close(): Promise<void>;
}

const hashesIn = (names: string[]) => [...new Set(names)].filter((name) => HASH.test(name));

export function createMirrors(host: Host) {
  const mirrors = new Map<string, Mirror>();

  return {
    async open(order: ProjectOrder, { commits, ...access }: Access & { commits: string[] }): Promise<Mirrored> {
      const home = await realpath(host.store.home);
      const root = path.join(home, MIRRORS, order.checkout.key);
      const mirror = mirrors.get(root) ?? createMirror(host.store, root);
      mirrors.set(root, mirror);
      // With no sandbox, a command could read the token of a coordinator on this machine.
      mask('BURNISH_TOKEN', await readToken(dataFolderAround(home), {}));
      const visit = { link: linkTo(access), order: order.checkout };
      let mirrored: Mirrored | undefined;
      try {
        const state = await mirror.enter(visit, {
          hidden: [dataFolderAround(home), ...order.checkout.hidden],
          use: toUse(order),
        });
        mirrored = await openCheckout({ ...host, env: environmentOf(order, host.env) }, order, {
          mirror,
          visit,
          state,
        });
        if (order.copy) mirrored = await openTrial(mirrored, order.copy, { ...visit, state });
        await mirrored.provide(commits);
        return mirrored;
      } catch (error) {
        if (mirrored) await mirrored.close();
        else mirror.leave(visit);
        throw error;
      }
    },
  };
}

/** It holds the homes of the machine's other workers too. */
function dataFolderAround(home: string): string {
  return path.basename(path.dirname(home)) === 'workers' ? path.resolve(home, '../..') : home;
}

async function openCheckout(
  host: Host,
  { settings }: ProjectOrder,
  { mirror, visit, state }: { mirror: Mirror; visit: Visit; state: GitState },
): Promise<Mirrored> {
  const stay = { ...visit, state };
  const targets = [`refs/heads/${settings.target}`, `refs/remotes/${settings.target}`].filter((ref) =>
    RUNS_BRANCH.test(ref),
  );
  if (targets.length > 0) await mirror.commits.compareWith(stay, { commits: [], branches: targets });
  const project = await openProject(host, mirror.root, settings);
  const { repository } = project;
  // As on the coordinator, git then fetches an old file when it needs one.
  if (state.partial) repository.git = repository.git.with(visit.link.gitVariables(state.partial.remote));
  return {
    project,
    provide: (commits) => mirror.commits.provide(stay, hashesIn(commits)),
    compareWith: ({ commits, branches }) =>
      mirror.commits.compareWith(stay, {
        commits: hashesIn(commits),
        branches: [...new Set(branches)].map((name) => `refs/heads/${name}`).filter((ref) => RUNS_BRANCH.test(ref)),
      }),
    sendLargeFiles: async () => (visit.order.hasLargeFiles ? mirror.sendLargeFiles(visit.link) : undefined),
    close: async () => mirror.leave(visit),
  };
}

/** A copy like the coordinator's, made from the mirror. It is given only what that copy has. */
async function openTrial(source: Mirrored, copy: NonNullable<ProjectOrder['copy']>, visit: Stay): Promise<Mirrored> {
  const { store, repository: checkout } = source.project;
  await source.provide([copy.base]);
  const { folder, release } = await holdCopyFolder(store);
  let project: Project;
  try {
    const root = path.join(folder, 'repository');
    const origin = await readOrigin(checkout.git, checkout.root);
    await copyBase(origin, { commit: copy.base, to: root, packs: path.join(folder, 'packs') });
    const { cacheId, hidden } = await termsOfCopies({ project: source.project, source: source.project }, origin);
    const terms = { ...copy, root, checkout, cacheId, hidden: [...hidden, ...copy.hidden] };
    project = await openCopy(source.project, terms, await withSetup(source.project));
  } catch (error) {
    await release();
    throw error;
  }

  const link = linkTo(visit.link.below('copy'));
  const { git } = project.repository;
  /** Gives those that the coordinator's copy has. */
  async function fetchOwn(commits: string[]): Promise<string[]> {
    if (commits.length === 0 || (await areWhole(git, commits))) return commits;
    const held = await link.ask<Holdings>('holdings', { commits });
    await link.fetch(git, held.commits);
    return held.commits;
  }

  return {
    ...source,
    project,
    async provide(commits) {
      const wanted = hashesIn(commits).filter((commit) => commit !== copy.base);
      const own = await fetchOwn(wanted);
      await source.provide(wanted.filter((commit) => !own.includes(commit)));
      for (const commit of visit.order.hasLargeFiles ? own : []) {
        await fetchLargeFiles(
          visit.link,
          { git, gitDir: path.join(checkout.root, '.git'), config: visit.state.config },
          commit,
        );
      }
    },
    compareWith: async ({ commits }) => void (await fetchOwn(hashesIn(commits))),
    close: () => release().finally(source.close),
  };
}

/** A trial's checks were detected where packages could be copied from the checkout. Here they have to be installed. */
async function withSetup({ settings, repository, env }: Project): Promise<Project['settings']> {
  const checks = commandsIn(settings.checks ?? {});
  if (checks.setup) return settings;
  const { detectChecks } = await import('../../../workspace/checks/detect/detect.ts');
  const { setup, ...detected } = (await detectChecks(repository.root, env).catch(() => undefined))?.commands ?? {};
  const wereDetected = CHECK_NAMES.every((name) => checks[name] === detected[name]);
  return setup && wereDetected ? { ...settings, checks: { ...settings.checks, setup } } : settings;
}
