import { type CommonOptions, type Result, toRunId } from '../../command.ts';
import { inProject } from '../../in-project.ts';
import { formatMigration, formatMigrations } from '../../output/batches.ts';

const LISTED = 20;

export function show(options: CommonOptions, id?: string): Promise<Result> {
  return inProject(options, async ({ store, repository }) => {
    if (id !== undefined) {
      const migration = await store.batches.get(toRunId(id), [repository.id]);
      return { json: migration, text: formatMigration(migration, repository.root) };
    }
    const page = await store.batches.list({ repositoryIds: [repository.id], limit: LISTED });
    const text = page.items.length > 0 ? formatMigrations(page.items) : `${repository.root} has no migrations yet.`;
    return { json: page, text };
  });
}
