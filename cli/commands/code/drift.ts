import { joinParagraphs, nameAndPlace } from '../../../agents/prompt.ts';
import { plural } from '../../../config/words.ts';
import type { Drift } from '../../../memory/duplicates/drift.ts';
import { groupDuplicates } from '../../../memory/duplicates/groups.ts';
import { resolveCommit } from '../../../workspace/git/refs.ts';
import type { CommonOptions, Result } from '../../command.ts';
import { treeAt, withMemory } from '../../memory.ts';
import { formatGroup, formatUnchecked, headed } from '../../output/code/findings.ts';

export function drift(options: CommonOptions & { since: string; head?: string }): Promise<Result> {
  return withMemory(options, async ({ memory, repository }) => {
    const from = await resolveCommit(repository.git, options.since);
    const found = await memory.drift({ from, to: await treeAt(repository, options.head) });
    const { changed, vanished, duplicates, unchecked } = found;

    const text = joinParagraphs(
      headed('Changed much', changed.map(formatChanged)),
      headed('Vanished', vanished.map(nameAndPlace)),
      headed('Became duplicates', groupDuplicates(duplicates).map(formatGroup)),
      headed('Not checked', formatUnchecked(unchecked)),
      `Since ${options.since}: ${plural(changed.length, 'function')} changed much, ${vanished.length} vanished, ${plural(duplicates.length, 'new duplicate')}.`,
    );
    return { json: found, text };
  });
}

function formatChanged({ before, similarity, ...place }: Drift['changed'][number]): string {
  const moved = before.file === place.file ? '' : `, was in ${before.file}`;
  return `${nameAndPlace(place)}, cosine ${similarity.toFixed(2)} to its earlier self${moved}`;
}
