import { Problem } from '../../config/problem.ts';
import { scrubRequest } from '../../config/secrets/scrub.ts';
import { targetOf, tryFetch } from '../../graph/workspace.ts';
import type { Project } from '../../jobs/project.ts';
import type { Migration } from '../../shapes/batch.ts';
import { newId } from '../../store/ids.ts';
import type { Pace } from '../../store/tables/batches/batches.ts';
import { findCommit } from '../../workspace/git/refs.ts';
import { listFiles } from '../../workspace/git/trees.ts';
import { globMatcher, globsMatcher, isExclusion } from '../../workspace/globs.ts';
import { requireRunnable, startingPoint } from '../requests/preconditions.ts';

const USUAL_SIZE = 10;
const USUAL_MAX_FAILURES = 3;

export interface Plan extends Pace {
  recipe: string;
  globs: string[];
  size?: number;
  codemod?: string;
  base?: string;
  allowLostTests?: boolean;
  allowCheckChanges?: boolean;
}

/** Fixes the base and the files of each batch. Nothing is stored if no run could start. */
export async function planMigration(project: Project, { size = USUAL_SIZE, ...plan }: Plan): Promise<Migration> {
  const { store, repository, isHidden, scrub } = project;
  await requireRunnable(project);
  if (plan.codemod && scrub(plan.codemod) !== plan.codemod) {
    throw new Problem('invalid', 'The codemod holds a secret, and would be stored. Pass that in checks.env instead.');
  }
  if (!plan.base) await tryFetch(project, await targetOf(project));
  const { base } = await startingPoint(project, plan.base);
  const visible = (await listFiles(repository.git, base)).map(({ path }) => path).filter((file) => !isHidden(file));
  const files = chooseFiles(visible, plan.globs);

  const id = newId();
  // Beside a branch called `burnish`, git allows no `burnish/…`.
  const prefix = (await findCommit(repository.git, 'refs/heads/burnish')) ? 'burnish-' : 'burnish/';
  return store.batches.create(
    {
      ...plan,
      id,
      repositoryId: repository.id,
      recipe: scrubRequest(plan.recipe, scrub),
      base,
      branch: `${prefix}${id}-migration`,
      maxFailures: plan.maxFailures ?? USUAL_MAX_FAILURES,
    },
    Array.from({ length: Math.ceil(files.length / size) }, (_, index) => files.slice(index * size, (index + 1) * size)),
  );
}

/** The files that any glob matches, less those that a `!glob` rules out. */
export function chooseFiles(files: string[], globs: string[]): string[] {
  const wanted = globs.filter((glob) => !isExclusion(glob));
  const idle = wanted.find((glob) => !files.some(globMatcher(glob)));
  if (idle !== undefined) {
    throw new Problem(
      'invalid',
      `"${idle}" matches no file of the base. Globs start at the repository's root, and see only files that are committed and not hidden.`,
    );
  }
  const chosen = files.filter(globsMatcher(globs));
  if (wanted.length > 0 && chosen.length > 0) return chosen;
  throw new Problem('invalid', 'The globs leave no file. Give one that matches, such as --files "src/**/*.ts".');
}
