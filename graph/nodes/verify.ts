import { baselineOf } from '../../workspace/checks/baseline.ts';
import { judgeChecks, lostTestsIn } from '../../workspace/checks/verify.ts';
import type { RunContext } from '../context.ts';
import { latestAttempt } from '../history.ts';
import type { Update } from '../state.ts';

/** Runs every check on the attempt's commit. What the Coder ran or claims plays no part. */
export async function verify(context: RunContext): Promise<Update> {
  const { store, runId, repository, worktree, checks } = context;
  const { number, commit, parent, reward } = await latestAttempt(context);
  if (reward) return {};

  await worktree.restore(commit);
  const baseline = await baselineOf(parent, context);
  const results = await checks.runAll(`attempt ${number}`, commit);

  const { allowLostTests, acceptance } = await store.runs.row(runId);
  const lost = allowLostTests ? [] : await lostTestsIn(repository.git, { from: parent, to: commit });
  // An acceptance file may replace a test file, and that is the user's doing.
  const lostTests = lost.filter((test) => !acceptance.some((file) => file.path === test.file));

  await store.attempts.saveVerification(runId, number, { ...judgeChecks(results, baseline), lostTests });
  return {};
}
