import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { VERSION } from '../../config/package-file.ts';
import { findFile, readTextFile } from '../../config/text-file.ts';
import type { Project } from '../../jobs/project.ts';
import type { Part } from '../../rewards/datasets/lines.ts';

const RUNS_AT_ONCE = 500;

/** A part of the Coder's datasets. Its digest changes whenever its rows may. */
interface Stamped {
  part: Part;
  digest: string;
  isEmpty: boolean;
}

/** Changes whenever the Coder's datasets of a repository may. Undefined while it has nothing to export. */
export async function fingerprintOf(project: Project): Promise<string | undefined> {
  const parts: Stamped[] = [];
  for await (const part of stampedParts(project)) parts.push(part);
  return parts.every(({ isEmpty }) => isEmpty) ? undefined : digestOf(parts);
}

/** The repository's own runs in stretches, oldest first, and then the rest. */
export async function* stampedParts(project: Project): AsyncIterable<Stamped> {
  for (let after = 0; ; await setImmediate()) {
    const stretch = await stampRuns(project, after);
    if (stretch.isEmpty) break;
    yield stretch;
    after = stretch.part.through;
  }
  yield await stampRest(project);
}

export async function isCurrent(project: Project, { part, digest }: Stamped): Promise<boolean> {
  const now = part === 'rest' ? await stampRest(project) : await stampRuns(project, part.after);
  return now.digest === digest;
}

async function stampRuns(project: Project, after: number) {
  const { store, repository } = project;
  const states = await store.datasets.states({ repositoryId: repository.id, after, limit: RUNS_AT_ONCE });
  const part = { after, through: states.at(-1)?.seq ?? after };
  return { part, digest: digestOf([await conditionsOf(project), states]), isEmpty: states.length === 0 };
}

async function stampRest(project: Project): Promise<Stamped> {
  const { store, repository, settings } = project;
  const collected = (await store.datasets.collected(repository.id)).map(({ id }) => id);
  const excluded = await store.exclusions.ofCollectedRuns(repository.id);
  const scored = await store.scores.count(repository.id);
  const landings = scored > 0 ? await store.scores.landings(repository.id) : [];
  const tasks = await store.datasets.taskStates(repository.id);
  const digest = digestOf([await conditionsOf(project), collected, excluded, scored, landings, tasks]);
  const hasTaskRows = tasks.length > 0 && settings.datasets.formats.includes('grpo');
  return { part: 'rest', digest, isEmpty: collected.length + scored === 0 && !hasTaskRows };
}

async function conditionsOf({ store, repository, settings }: Project): Promise<unknown[]> {
  const ignoreFile = await findFile(repository.root, '.burnishignore');
  const heldOut = await store.datasets.heldOutState(repository.id);
  return [VERSION, settings, ignoreFile && (await readTextFile(ignoreFile)), heldOut];
}

function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value));
}
