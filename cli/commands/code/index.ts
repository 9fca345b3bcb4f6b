import { joinParagraphs } from '../../../agents/prompt.ts';
import { plural } from '../../../config/words.ts';
import type { CommonOptions, Result } from '../../command.ts';
import { treeAt, withMemory } from '../../memory.ts';
import { formatUnchecked, headed } from '../../output/code/findings.ts';

export function index(options: CommonOptions & { ref?: string; rebuild?: boolean }): Promise<Result> {
  return withMemory(options, async ({ memory, repository, newlyIndexed }) => {
    const tree = await treeAt(repository, options.ref);
    if (options.rebuild) await memory.clearIndex();
    const { files, excluded } = await memory.index.viewOf(tree);

    const functions = files.reduce((sum, file) => sum + file.functionCount, 0);
    const added = newlyIndexed();
    const news = added > 0 ? `Read ${plural(added, 'new or changed file')}.` : 'Nothing had changed.';
    const summary = `The index holds ${plural(functions, 'function')} in ${plural(files.length, 'file')}. ${news}`;
    return {
      json: { files: files.length, functions, added, excluded },
      text: joinParagraphs(headed('Left out', formatUnchecked(excluded)), summary),
    };
  });
}
