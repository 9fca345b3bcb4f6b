import type { Settings } from '../config/settings.ts';
import type { Store } from '../store/store.ts';
import type { Range } from '../workspace/git/diff.ts';
import type { Repository } from '../workspace/git/repository.ts';
import type { IsHidden } from '../workspace/paths.ts';
import { findDuplicates } from './duplicates/gate.ts';
import { createCodeIndex } from './index/code-index.ts';
import { createExamples } from './recall/examples.ts';
import { relevantLessons } from './recall/lessons.ts';
import { readRules } from './recall/rules.ts';
import { searchCode } from './search.ts';
import { sqliteVectors } from './vectors/sqlite.ts';

export type Memory = ReturnType<typeof createMemory>;

/** All that Burnish knows about one repository. It needs no model. */
export function createMemory(options: {
  store: Store;
  repository: Repository;
  settings: Settings;
  isHidden: IsHidden;
}) {
  const { store, repository, settings, isHidden } = options;
  const { git } = repository;
  const vectors = sqliteVectors(store, repository.id);
  const index = createCodeIndex({ store, repository, vectors, isHidden });

  return {
    index,
    examples: createExamples({ store, git, vectors, isHidden, exemplars: settings.exemplars }),
    rules: (commit: string) => readRules(git, commit, isHidden),
    lessons: async (topic: string) => relevantLessons(await store.lessons.active(repository.id), topic),
    search: (search: { tree: string; query: string; limit: number }) => searchCode(index, search),
    findDuplicates: (range: Range) => findDuplicates(range, { git, index, threshold: settings.duplicates.threshold }),
  };
}
