import { openProject, type Project } from '../graph/project.ts';
import { withTests } from '../graph/requests/review-request.ts';
import { type Memory, openMemory } from '../memory/memory.ts';
import { resolveCommit } from '../workspace/git/refs.ts';
import { findCheckout, type Repository } from '../workspace/git/repository.ts';
import { workingTree } from '../workspace/git/uncommitted.ts';
import { type CommonOptions, repoOf } from './command.ts';
import { withHost } from './host.ts';
import { indexingProgress } from './output/code/indexing.ts';

/** Opens a repository's memory for the length of `work`. `newlyIndexed` counts the blobs that it has had to read. */
export async function withMemory<T>(
  options: CommonOptions & { tests?: boolean },
  work: (opened: Project & { memory: Memory; newlyIndexed(): number }) => Promise<T>,
): Promise<T> {
  const root = await findCheckout(repoOf(options));
  return withHost(async (host) => {
    const project = withTests(await openProject(host, root), options.tests);
    const show = indexingProgress();
    let indexed = 0;
    const onProgress = (done: number, total: number) => {
      show(done, total);
      if (done === total) indexed += total;
    };
    return work({ ...project, memory: await openMemory({ ...project, onProgress }), newlyIndexed: () => indexed });
  });
}

/** A commit if one is named, else the files as they are on disk. */
export function treeAt(repository: Repository, ref: string | undefined): Promise<string> {
  return ref === undefined ? workingTree(repository) : resolveCommit(repository.git, ref);
}
