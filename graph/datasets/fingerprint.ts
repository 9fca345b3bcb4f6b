import { createHash } from 'node:crypto';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { VERSION } from '../../config/package-file.ts';
import { findFile, readTextFile } from '../../config/text-file.ts';
import type { Project } from '../project.ts';

const RUNS_AT_ONCE = 1000;

/** Changes whenever the Coder's datasets of a repository may. Undefined while it has no runs and no scored commits. */
export async function fingerprintOf({ store, repository, settings }: Project): Promise<string | undefined> {
  const ignoreFile = await findFile(repository.root, '.burnishignore');
  const hidden = ignoreFile && (await readTextFile(ignoreFile));
  const collected = (await store.trialSites.collected(repository.id)).map(({ id }) => id);
  const hash = createHash('sha256').update(JSON.stringify([VERSION, settings, hidden, ...collected]));
  const scored = await store.scores.count(repository.id);
  if (scored > 0) {
    const withheld = [await store.scores.heldOutSolutions(repository.id), await store.scores.landings(repository.id)];
    hash.update(JSON.stringify([scored, withheld]));
  }
  for (let after = 0; ; await letOthersRun()) {
    const states = await store.datasets.states({ repositoryId: repository.id, after, limit: RUNS_AT_ONCE });
    const last = states.at(-1);
    if (!last) return after === 0 && collected.length + scored === 0 ? undefined : hash.digest('hex');
    hash.update(JSON.stringify(states));
    after = last.seq;
  }
}
