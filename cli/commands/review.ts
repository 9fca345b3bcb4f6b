import { Problem } from '../../config/problem.ts';
import type { Project } from '../../graph/project.ts';
import { changeOfBranch } from '../../graph/review-request.ts';
import { type ChangeSpec, readResult } from '../../memory/duplicates/change.ts';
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

    const format = options.format ?? (options.json ? 'json' : 'text');
    if (format === 'json') return asJson(findings, exitCode);

    const paths = findings.duplicates.flatMap(({ file, original }) => [file, original.file]);
    const texts = await readResult(project.repository.git, change, paths);
    const read = (place: Place) => sliceLines(texts.get(place.file) ?? '', place);
    if (format === 'sarif') return asJson(toSarif(findings, read), exitCode);
    return { json: findings, text: formatFindings(findings, read), exitCode };
  });
}

async function changeOf({ repository, env }: Project, { base, head, staged }: ReviewOptions): Promise<ChangeSpec> {
  if (head !== undefined && base === undefined)
    throw new Problem('invalid', `--head needs --base: the branch that ${head} is to join.`);
  const committed = await changeOfBranch(repository, base ?? 'HEAD', head ?? 'HEAD');
  if (head !== undefined) return committed;
  return { ...committed, to: await (staged ? stagedTree(repository, env) : workingTree(repository)) };
}

function asJson(json: unknown, exitCode: number): Result {
  return { json, text: Buffer.from(`${JSON.stringify(json, null, 2)}\n`), exitCode };
}
