import { Problem } from '../../../config/problem.ts';
import type { Project } from '../../../graph/project.ts';
import { changeOfBranch } from '../../../graph/requests/review-request.ts';
import { type ChangeSpec, readResult } from '../../../memory/duplicates/change.ts';
import type { Memory } from '../../../memory/memory.ts';
import type { Duplicate, Place } from '../../../store/shapes/attempt.ts';
import type { Findings } from '../../../store/shapes/findings.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { findCommit } from '../../../workspace/git/refs.ts';
import type { Repository } from '../../../workspace/git/repository.ts';
import { readLines, sliceLines } from '../../../workspace/git/trees.ts';
import { stagedTree, workingTree } from '../../../workspace/git/uncommitted.ts';
import { type CommonOptions, EXIT, type Result } from '../../command.ts';
import { withMemory } from '../../memory.ts';
import { formatFindings } from '../../output/code/findings.ts';
import { toSarif } from '../../output/code/sarif.ts';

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
    const findings = await withoutMergedIn(await memory.review(change), change, {
      head: options.head,
      repository: project.repository,
      memory,
    });
    const exitCode = findings.duplicates.length > 0 ? EXIT.no : EXIT.done;

    const format = options.format ?? (options.json ? 'json' : 'text');
    if (format === 'json') return asJson(findings, exitCode);

    const read = await codeReader(project.repository.git, change, findings.duplicates);
    if (format === 'sarif') return asJson(toSarif(findings, read), exitCode);
    return { json: findings, text: formatFindings(findings, read), exitCode };
  });
}

async function changeOf({ repository, env }: Project, { base, head, staged }: ReviewOptions): Promise<ChangeSpec> {
  if (head !== undefined && base === undefined)
    throw new Problem('invalid', `--head needs --base: the branch that ${head} is to join.`);
  const committed = await changeOfBranch(repository, base ?? 'HEAD', head ?? 'HEAD');
  if (head !== undefined) return committed;
  if (await repository.git.text(['ls-files', '--unmerged'])) {
    throw new Problem(
      'invalid',
      'A merge has conflicts, and both sides of each would count as code. Resolve and stage them first.',
    );
  }
  return { ...committed, to: await (staged ? stagedTree(repository, env) : workingTree(repository)) };
}

/** During a merge, what the other branch brings along is not the user's doing. */
async function withoutMergedIn(
  findings: Findings,
  { to }: ChangeSpec,
  { head, repository, memory }: { head?: string; repository: Repository; memory: Memory },
): Promise<Findings> {
  const merging =
    head === undefined && findings.duplicates.length > 0 && (await findCommit(repository.git, 'MERGE_HEAD'));
  if (!merging) return findings;
  const pairKey = ({ file, startLine, original }: Duplicate) =>
    [`${file}:${startLine}`, `${original.file}:${original.startLine}`].sort().join();
  const newToBoth = new Set((await memory.review({ from: merging, to })).duplicates.map(pairKey));
  return { ...findings, duplicates: findings.duplicates.filter((duplicate) => newToBoth.has(pairKey(duplicate))) };
}

/** Gives the code at either place of any of `duplicates`. */
async function codeReader(git: Git, change: ChangeSpec, duplicates: Duplicate[]): Promise<(place: Place) => string> {
  const texts = await readResult(
    git,
    change,
    duplicates.flatMap(({ file, original }) => [file, original.file]),
  );
  const inBase = new Map<Place, string>();
  for (const { original, originalIn } of duplicates)
    if (originalIn) inBase.set(original, await readLines(git, originalIn, original));
  return (place) => inBase.get(place) ?? sliceLines(texts.get(place.file) ?? '', place);
}

function asJson(json: unknown, exitCode: number): Result {
  return { json, text: Buffer.from(`${JSON.stringify(json, null, 2)}\n`), exitCode };
}
