// The program of a server's background process: see config/background.ts.
import { answerJobs, type BackgroundJob, type Watch } from '../config/background.ts';
import { keepHeapLean } from '../config/lean-heap.ts';
import { applyReply, REPLY_JOB } from '../graph/judge/patch.ts';
import { type Address, carryOut, MEMORY_JOB } from '../memory/memory.ts';
import { openStore, type Store } from '../store/store.ts';
import { findingEvasions } from '../workspace/checks/evasions/evasions.ts';
import { findingShortcuts } from '../workspace/checks/evasions/shortcuts.ts';
import { followingTests } from '../workspace/checks/lost-tests/lost-tests.ts';
import { listingTests } from '../workspace/checks/lost-tests/read-tests.ts';
import { openRepository } from '../workspace/git/repository.ts';
import { openCopy, openProject, type Project } from './project.ts';

async function projectAt(store: Store, { root, copy, env, settings }: Address): Promise<Project> {
  if (!copy) return openProject({ store, env }, root, settings);
  return openCopy({ store, env }, { ...copy, root, checkout: await openRepository(store, copy.checkout) }, settings);
}

/** A job that opens its own store and project. */
function inProject<Input>(
  name: string,
  work: (input: Input, project: Project & Watch) => Promise<unknown>,
): BackgroundJob<Input & Address, unknown> {
  return {
    name,
    async work(input, watch) {
      const store = await openStore(input.home);
      try {
        return await work(input, { ...(await projectAt(store, input)), ...watch });
      } finally {
        store.close();
      }
    },
  };
}

keepHeapLean();
answerJobs([
  followingTests,
  listingTests,
  findingEvasions,
  findingShortcuts,
  inProject(MEMORY_JOB, carryOut),
  inProject(REPLY_JOB, ({ reply, trees }: { reply: string; trees: string[] }, project) =>
    applyReply(project, reply, trees),
  ),
]);
