// The program of a server's background process: see config/background.ts.
import { answerJobs, type BackgroundJob } from '../config/background.ts';
import { carryOut, MEMORY_JOB, type MemoryOrder } from '../memory/memory.ts';
import { openStore } from '../store/store.ts';
import { findingEvasions } from '../workspace/checks/evasions/evasions.ts';
import { followingTests } from '../workspace/checks/lost-tests/lost-tests.ts';
import { listingTests } from '../workspace/checks/lost-tests/read-tests.ts';
import { openProject } from './project.ts';

const workingOnMemory: BackgroundJob<MemoryOrder, unknown> = {
  name: MEMORY_JOB,
  async work(order, watch) {
    const { home, root, env, settings } = order;
    const store = await openStore(home);
    try {
      return await carryOut(order, { ...(await openProject({ store, env }, root)), ...watch, settings });
    } finally {
      store.close();
    }
  },
};

answerJobs([workingOnMemory, followingTests, listingTests, findingEvasions]);
