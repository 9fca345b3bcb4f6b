import { Problem } from '../../config/problem.ts';
import type { Project } from '../../graph/project.ts';
import { changeOfBranch } from '../../graph/review-request.ts';
import { type ChangeSpec, resultReader } from '../../memory/duplicates/change.ts';
import type { Place } from '../../store/shapes/attempt.ts';
import { sliceLines } from '../../workspace/git/trees.ts';
import { stagedTree, workingTree } from '../../workspace/git/uncommitted.ts';
import { type CommonOptions, EXIT, type Result } from '../command.ts';
import { withMemory } from '../memory.ts';
import { formatFindings } from '../output/findings.ts';
import { toSarif } from '../output/sarif.ts';

interface ReviewOptions extends CommonOptions {
  base?: string;
  head?: string;
  staged?: boolean;
  tests?: boolean;
  format?: 'text' | 'json' | 'sarif';
}

export function review(options: ReviewOptions): Promise<Result> {
  return withMemory(options, async ({ memory, ...project }) => {
    const change = await changeOf(project, options);
    const findings = await memory.review(change);
    const exitCode = findings.duplicates.length > 0 ? EXIT.no : EXIT.done;

    const textOf = resultReader(project.repository.git, change);
    const read = async (place: Place) => sliceLines(await textOf(place.file), place);
    const json = options.format === 'sarif' ? await toSarif(findings, read) : findings;
    const isData = options.json || options.format === 'json' || options.format === 'sarif';
    return {
      json,
      text: isData ? Buffer.from(`${JSON.stringify(json, null, 2)}\n`) : await formatFindings(findings, read),
      exitCode,
    };
  });
}

async function changeOf({ repository, env }: Project, { base, head, staged }: ReviewOptions): Promise<ChangeSpec> {
  if (head !== undefined && base === undefined)
    throw new Problem('invalid', `--head needs --base: the branch that ${head} is to join.`);
  const committed = await changeOfBranch(repository, base ?? 'HEAD', head ?? 'HEAD');
  if (head !== undefined) return committed;
  return { ...committed, to: await (staged ? stagedTree(repository, env) : workingTree(repository)) };
}
