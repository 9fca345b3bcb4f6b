// Work to imitate. It is only ever code that people have kept.
import { visibleDiff } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { findCommit, isAncestor } from '../../workspace/git/refs.ts';
import { type ChangedFile, changedFiles, listFiles, readText, readTexts } from '../../workspace/git/trees.ts';
import { globMatcher } from '../../workspace/globs.ts';
import type { IsHidden } from '../../workspace/paths.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { isTestFile } from '../../workspace/test-files.ts';
import { embedWords } from '../embedders/words.ts';
import { type GuardedLesson, runGuards } from '../guards/violations.ts';
import type { Precedent } from '../history/history.ts';
import { cosine } from '../vectors/cosine.ts';

export interface Example {
  title: string;
  text: string;
}

/** A commit, with the runs that its message names. */
export interface PastChange {
  commit: string;
  runIds: string[];
  files: ChangedFile[];
}

interface Precedents {
  commit: string;
  precedents: Precedent[];
  /** The branch that people merge into. */
  target: string;
  isDisowned(change: PastChange): Promise<boolean>;
  /** Code that stands may be older than a correction, and show the very slip that its guard stops. */
  lessons: GuardedLesson[];
}

const EXEMPLARS_READ = 20;
/** The little that fits of a larger change shows nothing. */
const MOST_FILES = 8;
const LEAST_KEPT = 0.6;
const GAP = '[… changed since]';

export function createExamples({ git, isHidden, exemplars }: { git: Git; isHidden: IsHidden; exemplars: string[] }) {
  /** A run's commit counts once people have merged it, and for as long as they stand by it. */
  async function isAdopted(commit: string, files: ChangedFile[], { target, isDisowned }: Precedents) {
    const message = await git.text(['cat-file', 'commit', commit]);
    const runIds = Array.from(message.matchAll(/^\s*Burnish-Run: (\w+)/gm), ([, id = '']) => id);
    if (runIds.length > 0) {
      const tip = await findCommit(git, target);
      if (!tip || !(await isAncestor(git, commit, tip))) return false;
    }
    return !(await isDisowned({ commit, runIds, files }));
  }

  /** What still stands of its diff, if most of its added lines do. That rules out what was reverted or rewritten, by whomever. */
  async function keptDiff({ commit, files }: Precedent, among: Precedents): Promise<string | undefined> {
    const parent = await findCommit(git, `${commit}^`);
    const changed = parent ? await changedFiles(git, parent, commit) : [];
    if (!parent || changed.length > MOST_FILES || !(await isAdopted(commit, changed, among))) return undefined;

    const diff = await visibleDiff(git, { from: parent, to: commit }, isHidden);
    const texts = await readTexts(
      git,
      files.map((path) => ({ tree: among.commit, path })),
    );
    const standing = new Set([...texts.values()].flatMap((text) => text.split('\n').map((line) => line.trim())));
    const linesWith = (sign: RegExp) => Array.from(diff.matchAll(sign), ([, line = '']) => line.trim());
    const moved = new Set(linesWith(/^-(?!-- )(.*)/gm));
    const added = linesWith(/^\+(?!\+\+ )(.*)/gm).filter((line) => /\p{L}/u.test(line) && !moved.has(line));
    const kept = added.filter((line) => standing.has(line));
    if (kept.length === 0 || kept.length < added.length * LEAST_KEPT) return undefined;
    const { violations } = await runGuards({ git, isHidden }, among.lessons, { from: parent, to: commit });
    return violations.length === 0 ? whatStands(diff, standing) : undefined;
  }

  return {
    /** Of the files that the settings hold up, the nearest to the request. */
    async exemplar(commit: string, request: string): Promise<Example | undefined> {
      if (exemplars.length === 0) return undefined;
      const query = embedWords({ body: request });
      const matchers = exemplars.map(globMatcher);
      const isExemplar = (path: string) => matchers.some((matches) => matches(path));
      const nearestOf = (examples: Example[]) =>
        examples
          .map((example) => ({
            example,
            score: cosine(query, embedWords({ name: example.title, body: example.text })),
          }))
          .sort((a, b) => b.score - a.score)
          .map(({ example }) => example);

      const files = (await listFiles(git, commit)).filter(({ path }) => isExemplar(path) && !isHidden(path));
      const byPath = nearestOf(files.map(({ path }) => ({ title: path, text: '' }))).slice(0, EXEMPLARS_READ);
      return nearestOf(
        await Promise.all(byPath.map(async ({ title }) => ({ title, text: await readText(git, commit, title) }))),
      )[0];
    },

    /** The diff of the nearest precedent that people have kept. */
    async precedent(among: Precedents): Promise<Example | undefined> {
      for (const precedent of among.precedents) {
        const { commit, subject } = precedent;
        if (/^revert\b/i.test(subject)) continue;
        // A partial clone may lack the old files, and have no way to get them.
        const text = await keptDiff(precedent, among).catch(() => undefined);
        if (text) return { title: `Commit ${commit.slice(0, 7)}: ${subject}`, text };
      }
      return undefined;
    },
  };
}

/**
 * Lines that people have taken out, then or since, are no example, and may have been taken out as secrets.
 * An example is cut at its end, so the source comes first, and then its tests.
 */
function whatStands(diff: string, standing: Set<string>): string {
  const parts = diff.split(/^diff --git .*\n/m).flatMap((part) => {
    const file = /^\+\+\+ "?b\/([^\t\n"]*)/m.exec(part)?.[1];
    const lines = part
      .slice(part.search(/^@@/m))
      .split('\n')
      .flatMap((line) => {
        if (line.startsWith('@@')) return '@@';
        if (!/^[+ ]/.test(line)) return [];
        return standing.has(line.slice(1).trim()) ? line : GAP;
      })
      .filter((line, i, all) => line !== GAP || all[i - 1] !== GAP);
    if (!file || !lines.some((line) => /^\+.*\p{L}/u.test(line))) return [];
    return { rank: languageOf(file) ? Number(isTestFile(file)) : 2, text: [`+++ ${file}`, ...lines].join('\n') };
  });
  return parts
    .sort((a, b) => a.rank - b.rank)
    .map(({ text }) => text)
    .join('\n');
}
