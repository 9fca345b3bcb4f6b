import { hash } from 'node:crypto';
import { Problem } from '../../config/problem.ts';
import type { CheckResult } from '../../shapes/check.ts';
import type { Verification } from '../../store/tables/attempts.ts';
import type { Range } from '../../workspace/git/diff.ts';
import { changedFiles } from '../../workspace/git/trees.ts';
import type { OpenWorkspace } from '../worktrees.ts';
import { requireFailingAcceptance, writeAcceptance } from './acceptance.ts';
import { baselineFor } from './merge-baseline.ts';
import type { Change, Terms } from './terms.ts';
import { verifyChange } from './verify.ts';
import { type Meanwhile, verifyAnswer } from './verify-answer.ts';

/** Why a change's checks did not run. `ignored-file` and `broken-manifest` are the change's own doing. */
export interface Unjudged {
  status: 'ignored-file' | 'broken-manifest' | 'cannot-run';
  problem: Problem;
}

export interface Verified {
  status: 'verified';
  baseline: CheckResult[];
  /** How the tests fare at the base with the acceptance tests, if there are any. */
  start?: CheckResult;
  verification: Verification;
}

/** Does in a fresh worktree at the change's start what a run has done by the time that its Coder submits, and verifies. */
export async function setUpAndVerify(
  open: OpenWorkspace,
  change: Change & Meanwhile,
  terms: Terms,
): Promise<Verified | Unjudged> {
  const ignored = change.isPatch && (await ignoredFileIn(open, change, terms));
  if (ignored) return { status: 'ignored-file', problem: new Problem('invalid', `git ignores ${ignored}.`) };
  if (terms.task) {
    return verifyAnswer(open, change, terms.task, terms).then(
      (verification) => ({ status: 'verified', baseline: [], verification }),
      asBrokenManifest,
    );
  }

  if (change.isPatch) await open.checks.followManifests();
  const baseline = await baselineFor(open, change, terms.baselineScope);
  const start = await proveAcceptance(open, { base: change.from, baseline }, terms);
  const fault = change.isPatch && (await installPatch(open, change));
  if (fault) return fault;
  const reading = change.meanwhile();
  const verification = await verifyChange(open, { ...change, baseline }, terms).finally(() => reading);
  return { status: 'verified', baseline, start, verification };
}

/** Throws a Problem unless any acceptance tests fail at the base. */
async function proveAcceptance(
  { cache, worktree, checks, signal }: OpenWorkspace,
  { base, baseline }: { base: string; baseline: CheckResult[] },
  { acceptance = [], baselineScope }: Terms,
): Promise<CheckResult | undefined> {
  if (acceptance.length === 0) return undefined;
  const digest = hash('sha1', JSON.stringify([base, acceptance]));
  // That they fail may be the machine's doing too.
  const scope = `failing-acceptance:${digest}:${baselineScope}`;
  const check = async () => {
    const [known] = (await checks.cache.get(base, scope)) ?? [];
    if (known) return known;
    await writeAcceptance(worktree, acceptance);
    const result = await requireFailingAcceptance(checks, baseline);
    await checks.cache.put(base, scope, [result]);
    return result;
  };
  return cache.exclusively(`acceptance-${digest.charAt(0)}`, check, { signal });
}

async function ignoredFileIn(
  { repository, worktree }: OpenWorkspace,
  { from, to }: Range,
  { acceptance = [] }: Terms,
): Promise<string | undefined> {
  for (const { path, before } of await changedFiles(repository.git, from, to)) {
    const isAdded = !before && !acceptance.some((file) => file.path === path);
    if (isAdded && (await worktree.ignores(path))) return path;
  }
  return undefined;
}

/** A patch's manifests have to install, as the base's just have. */
async function installPatch({ worktree, checks }: OpenWorkspace, { to }: Range): Promise<Unjudged | undefined> {
  await worktree.restore(to);
  return checks.followManifests().then(() => undefined, asBrokenManifest);
}

/** A set-up that fails by itself throws a Problem of another kind. */
function asBrokenManifest(error: unknown): Unjudged {
  if (error instanceof Problem && error.kind === 'invalid') return { status: 'broken-manifest', problem: error };
  throw error;
}
