import { z } from 'zod';
import type { Drift } from '../../memory/duplicates/drift.ts';
import { Unchecked } from '../../shapes/code/findings.ts';
import { findCommit, resolveCommit } from '../../workspace/git/refs.ts';
import { defineOperation } from '../operation.ts';
import { memoryOf, treeAt } from './memory.ts';

export const updateIndex = defineOperation({
  name: 'updateIndex',
  input: z.object({ ref: z.string().optional(), rebuild: z.boolean().optional() }),
  output: z.object({
    files: z.int(),
    functions: z.int(),
    added: z.int().describe('How many files had to be read'),
    excluded: z.array(Unchecked),
  }),
  async run({ ref, rebuild }, scope) {
    let added = 0;
    const onIndexing = (done: number, total: number) => {
      scope.onIndexing?.(done, total);
      if (done === total) added += total;
    };
    const project = await scope.project();
    const memory = await memoryOf(project, { ...scope, onIndexing });
    const tree = await treeAt(project.repository, ref);
    if (rebuild) await memory.clearIndex();
    const { files, excluded } = await memory.index.viewOf(tree);
    const commit = await findCommit(project.repository.git, ref ?? 'HEAD');
    if (commit) await memory.history.pastOf(commit);
    const functions = files.reduce((sum, file) => sum + file.functionCount, 0);
    return { files: files.length, functions, added, excluded };
  },
});

export const measureDrift = defineOperation({
  name: 'measureDrift',
  input: z.object({ since: z.string(), head: z.string().optional() }),
  output: z.custom<Drift>(),
  async run({ since, head }, scope) {
    const project = await scope.project();
    const memory = await memoryOf(project, scope);
    const from = await resolveCommit(project.repository.git, since);
    return memory.drift({ from, to: await treeAt(project.repository, head) });
  },
});
