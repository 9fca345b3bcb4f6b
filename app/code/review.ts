import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import { closedObject } from '../../config/validation.ts';
import { FeatureRequest, Ref } from '../../features/requests/shapes.ts';
import { targetOf } from '../../graph/workspace.ts';
import type { Project } from '../../jobs/project.ts';
import type { ChangeSpec } from '../../memory/duplicates/change.ts';
import { type CodeReader, codeReader } from '../../memory/duplicates/code-reader.ts';
import { type LineReader, lineReader, runGuards } from '../../memory/guards/violations.ts';
import type { Memory } from '../../memory/memory.ts';
import type { Duplicate } from '../../shapes/attempt.ts';
import { type Findings, ReviewFindings } from '../../shapes/code/findings.ts';
import type { Violation } from '../../shapes/learning/guard.ts';
import type { Git } from '../../workspace/git/git.ts';
import { findCommit, resolveCommit } from '../../workspace/git/refs.ts';
import { patchedTree, stagedTree, workingTree } from '../../workspace/git/uncommitted.ts';
import { defineOperation } from '../operation.ts';
import { memoryOf } from './memory.ts';

/** A change that a client names. The files on disk are for those at the checkout. */
export const ReviewRequest = closedObject({
  repo: FeatureRequest.shape.repo,
  base: Ref.optional().describe('The code that the change joins; by default the target'),
  head: Ref.optional().describe('The change, as a branch or commit'),
  diff: z
    .string()
    .regex(/\S/, 'is blank. Send the output of `git diff`.')
    .optional()
    .describe('The change, as a patch on the base'),
  tests: z.boolean().optional().describe('Check tests too'),
})
  .refine(
    ({ head, diff }) => (head === undefined) !== (diff === undefined),
    'Give the change as either "diff" or "head".',
  )
  .meta({ id: 'ReviewRequest' });

const Review = closedObject({ ...ReviewRequest.shape, staged: z.boolean().optional() });

/** The code at each place that a review names. */
export interface ReviewedCode {
  read: CodeReader;
  lineAt: LineReader;
}

/** With neither `head` nor `diff`, the change is the files on disk, or the staged ones. */
export const reviewChange = defineOperation({
  name: 'reviewChange',
  input: Review,
  output: z.object({ findings: ReviewFindings, openCode: z.custom<() => Promise<ReviewedCode>>() }),
  async run(request, scope) {
    const project = withTests(await scope.project(request.repo), request.tests);
    const { git } = project.repository;
    const isOnDisk = request.head === undefined && request.diff === undefined;
    const change = await (isOnDisk ? changeOnDisk : changeNamed)(project, request);
    const [found, guarded] = await Promise.all([
      memoryOf(project, scope).then(async (memory) => {
        const all = await memory.review(change);
        return isOnDisk ? withoutMergedIn(git, memory, change, all) : all;
      }),
      violationsIn(project, change, isOnDisk),
    ]);

    async function openCode(): Promise<ReviewedCode> {
      const lineAt = await lineReader(git, change.to, guarded.violations);
      return { read: await codeReader(git, change, found.duplicates), lineAt: (one) => project.scrub(lineAt(one)) };
    }
    return { findings: { ...found, ...guarded }, openCode };
  },
});

function withTests(project: Project, tests: boolean | undefined): Project {
  const { settings } = project;
  return tests === undefined
    ? project
    : { ...project, settings: { ...settings, duplicates: { ...settings.duplicates, tests } } };
}

async function changeNamed(project: Project, request: z.infer<typeof Review>): Promise<ChangeSpec> {
  const { repository } = project;
  const base = request.base ?? (await targetOf(project));
  if (request.diff === undefined) return changeOfBranch(repository.git, base, request.head);
  const from = await resolveCommit(repository.git, base);
  return { from, to: await patchedTree(repository, from, request.diff) };
}

/** With all that the branch has done since it left the base. */
async function changeOnDisk(
  { repository, env }: Project,
  { base, staged }: z.infer<typeof Review>,
): Promise<ChangeSpec> {
  const committed = await changeOfBranch(repository.git, base);
  if (await repository.git.text(['ls-files', '--unmerged'])) {
    throw new Problem(
      'invalid',
      'A merge has conflicts, and both sides of each would count as code. Resolve and stage them first.',
    );
  }
  return { ...committed, to: await (staged ? stagedTree(repository, env) : workingTree(repository)) };
}

/** What `head` has done since it left `base`, as a pull request shows it. */
async function changeOfBranch(git: Git, baseRef = 'HEAD', headRef = 'HEAD'): Promise<ChangeSpec> {
  const [base, to] = await Promise.all([resolveCommit(git, baseRef), resolveCommit(git, headRef)]);
  const from = base === to ? base : await git.probe(['merge-base', base, to]);
  if (from) return { from, to, base };
  throw new Problem(
    'invalid',
    `${baseRef} and ${headRef} have no commit in common. In a shallow clone, run \`git fetch --unshallow\` first.`,
  );
}

/** During a merge, what the other branch brings along is not the user's doing. */
async function withoutMergedIn(git: Git, memory: Memory, { to }: ChangeSpec, findings: Findings): Promise<Findings> {
  const merging = findings.duplicates.length > 0 && (await findCommit(git, 'MERGE_HEAD'));
  if (!merging) return findings;
  const pairKey = ({ file, startLine, original }: Duplicate) =>
    [`${file}:${startLine}`, `${original.file}:${original.startLine}`].sort().join();
  const newToBoth = new Set((await memory.review({ from: merging, to })).duplicates.map(pairKey));
  return { ...findings, duplicates: findings.duplicates.filter((duplicate) => newToBoth.has(pairKey(duplicate))) };
}

async function violationsIn({ store, repository, isHidden }: Project, change: ChangeSpec, isOnDisk: boolean) {
  const { git, id } = repository;
  const lessons = await store.lessons.active(id);
  const all = await runGuards({ git, isHidden }, lessons, change);
  const merging = isOnDisk && all.violations.length > 0 && (await findCommit(git, 'MERGE_HEAD'));
  if (!merging) return all;
  const keyOf = ({ lessonId, file, line }: Violation) => `${lessonId} ${file}:${line}`;
  const newToBoth = new Set(
    (await runGuards({ git, isHidden }, lessons, { ...change, from: merging })).violations.map(keyOf),
  );
  return { ...all, violations: all.violations.filter((violation) => newToBoth.has(keyOf(violation))) };
}
