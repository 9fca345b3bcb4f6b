import type { Scrub } from '../config/secrets/scrub.ts';
import type { Settings } from '../config/settings.ts';
import type { RunRow } from '../store/tables/runs.ts';
import type { Range } from '../workspace/git/diff.ts';
import type { IsHidden } from '../workspace/paths.ts';
import { createDocuments } from './documents/documents.ts';
import type { ChangeSpec } from './duplicates/change.ts';
import { measureDrift } from './duplicates/drift.ts';
import { reviewChange } from './duplicates/gate.ts';
import { findUnmergedTwins } from './duplicates/unmerged.ts';
import { createCodeIndex } from './index/code-index.ts';
import type { IndexerOptions } from './index/fill.ts';
import { indexLock } from './index/indexer.ts';
import { CODE_SPACES, openSpaces } from './index/spaces.ts';
import { createExamples } from './recall/examples.ts';
import { relevantLessons } from './recall/lessons.ts';
import { readRules } from './recall/rules.ts';
import { type Search, searchCode } from './search/search.ts';
import { openVectors } from './vectors/open.ts';

export interface MemoryOptions extends IndexerOptions {
  env: NodeJS.ProcessEnv;
  settings: Settings;
  isHidden: IsHidden;
  scrub: Scrub;
  trustsLastSize?: boolean;
}

export type Memory = Awaited<ReturnType<typeof openMemory>>;

/** All that Burnish knows about one repository. With the default settings it needs no model and no server. */
export async function openMemory(options: MemoryOptions) {
  const { store, repository, env, settings, isHidden } = options;
  const { git } = repository;
  const vectors = await openVectors(store, repository, env);
  const spaces = await openSpaces({ ...options, vectors, embedders: settings.embedders, home: store.home });
  const index = createCodeIndex(spaces, options);
  const scope = { store, git, index, ...settings.duplicates };

  return {
    index,
    search: (search: Search) => searchCode(index, search),
    review: (change: ChangeSpec) => reviewChange(change, scope),
    drift: (range: Range) => measureDrift(range, scope),
    unmergedTwins: (run: RunRow, range: Range) => findUnmergedTwins(run, range, scope),

    examples: createExamples({ store, git, vectors, isHidden, exemplars: settings.exemplars }),
    documents: createDocuments({ ...options, vectors, model: spaces.description.model, globs: settings.documents }),
    rules: (commit: string) => readRules(git, commit, isHidden),
    lessons: async (topic: string) => relevantLessons(await store.lessons.active(repository.id), topic),

    /** Forgets all code, of every commit and embedder. */
    clearIndex: () =>
      store.exclusively(indexLock(repository.id), async () => {
        await store.indexedBlobs.clear(repository.id);
        await vectors.clear(CODE_SPACES);
      }),
  };
}
