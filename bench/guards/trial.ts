// One case: the Memory agent is shown one place that the commit fixed, and its guards are tried on all the rest.

import { askForLessons } from '../../agents/memory.ts';
import { accountOfCorrection } from '../../agents/memory-accounts.ts';
import type { Project } from '../../jobs/project.ts';
import { sessionApart } from '../../jobs/spec.ts';
import { type Proof, tryGuard } from '../../memory/guards/admission.ts';
import { editsIn } from '../../memory/guards/edits.ts';
import { withMatcher } from '../../memory/guards/matcher/matcher.ts';
import { type Scene, slipsOfCommits } from '../../memory/guards/replay.ts';
import { ruleOf } from '../../memory/guards/rule.ts';
import { codeAt, isInScope, languagesOf, openScanner, type Scoped } from '../../memory/guards/scanner.ts';
import type { GuardRule } from '../../shapes/learning/guard.ts';
import { editTree } from '../../workspace/git/edit-tree.ts';
import { readText } from '../../workspace/git/trees.ts';
import { type Case, commitsAfter, type Place, placesOf } from './places.ts';

/** A lesson as the model left it. */
export interface Written {
  text: string;
  paths: string[];
  guard?: GuardRule;
}

export interface Score {
  admitted: boolean;
  /** The places that the commit fixed, less the one that was shown. */
  others: number;
  found: number;
  /** Of the real commit's new lines. */
  flaggedInFix: number;
  laterCommits: number;
  /** For each later commit that is flagged, its first such line. */
  alarms: string[];
}

export async function openTrial(project: Project, { commit, shown }: Case) {
  const { git } = project.repository;
  const scene: Scene = { ...project, git };
  const { places } = await placesOf(git, commit);
  const place = places.find(({ file, line }) => file === shown.file && line === shown.line);
  if (!place) throw new Error(`${commit} has no hunk at ${shown.file}:${shown.line}.`);
  const proof = await proofOf(scene, `${commit}^`, place);

  return {
    async ask(): Promise<Written[]> {
      const words = await git.text(['show', '--no-patch', '--format=%B', commit]);
      const { session } = await sessionApart(project, new AbortController().signal);
      const account = accountOfCorrection(scene, { kind: 'edit', remarks: [{ words }], proof });
      const sitting = { ...scene, name: 'bench', lessons: [], mayReplace: () => false };
      const recorded = await askForLessons(session, account, sitting);
      return (recorded?.add ?? []).map(({ text, paths, guard }) => ({
        text,
        paths,
        guard: guard ? ruleOf(guard) : undefined,
      }));
    },

    async score(lessons: Written[]): Promise<Score> {
      const guards: Scoped[] = [];
      for (const { guard, paths } of lessons) {
        const admission = guard && (await tryGuard(scene, { guard, paths }, proof));
        if (admission?.admitted) guards.push({ guard: admission.guard, paths });
      }
      const others = places.filter((other) => other !== place);
      const nothing = {
        admitted: false,
        others: others.length,
        found: 0,
        flaggedInFix: 0,
        laterCommits: 0,
        alarms: [],
      };
      return guards.length === 0
        ? nothing
        : { ...nothing, admitted: true, ...(await tryOn(scene, guards, { commit, others })) };
    },
  };
}

/** As if an agent had written the place's old lines, and a person had then mended those alone. */
async function proofOf({ git }: Scene, parent: string, { file, line, removed, added }: Place): Promise<Proof> {
  const lines = (await readText(git, parent, file)).split('\n');
  const treeWith = (instead: string[]) =>
    editTree(git, parent, [{ path: file, text: lines.toSpliced(line - 1, removed.length, ...instead).join('\n') }]);
  return {
    before: { from: await treeWith([]), to: await treeWith(removed) },
    after: await treeWith(added),
    tip: parent,
  };
}

function tryOn(scene: Scene, guards: Scoped[], { commit, others }: { commit: string; others: Place[] }) {
  return withMatcher(async (matcher) => {
    const scanner = openScanner(matcher, guards);
    const fix = await editsIn(scene, { from: `${commit}^`, to: commit }, languagesOf(guards));
    const matches = (await scanner.matchesOn('before', fix)).filter(({ of, source }) => isInScope(of, source.path));
    const isFound = ({ file, line, removed }: Place) =>
      matches.some(
        ({ source, startLine, endLine }) =>
          source.path === file && endLine >= line && startLine < line + removed.length,
      );

    const commits = await commitsAfter(scene.git, commit);
    const alarms: string[] = [];
    for await (const { commit, slips } of slipsOfCommits(scene, scanner, { commits, guards })) {
      for (const { source, line } of slips.slice(0, 1))
        alarms.push(`${commit.slice(0, 10)} ${source.path}:${line} ${codeAt(source, line)}`);
    }
    const flaggedInFix = (await scanner.slipsIn(fix)).length;
    return { found: others.filter(isFound).length, flaggedInFix, laterCommits: commits.length, alarms };
  });
}
