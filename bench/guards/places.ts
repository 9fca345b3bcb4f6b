// Where a commit fixes one slip. It is worked out from the diff alone, so that no judgement of ours chooses the answers.

import parseDiff from 'parse-diff';
import { groupBy } from '../../config/group-by.ts';
import { patchWithoutContext } from '../../workspace/git/diff.ts';
import type { Git } from '../../workspace/git/git.ts';
import { languageOf } from '../../workspace/syntax.ts';

export interface Case {
  /** The name of its clone's folder. */
  repository: string;
  commit: string;
  /** The hunk that the model is shown, by its first line in the commit's parent. */
  shown: { file: string; line: number };
}

/** One hunk of a diff without context. Its lines are those of the commit's parent. */
export interface Place {
  file: string;
  line: number;
  removed: string[];
  added: string[];
}

/** An import goes when its last use does, and a comment is no slip. */
const NOT_CODE = /^\s*(import\b|from \S+ import\b|(pub )?use \w|(\w+ )?"[\w./-]+"\s*$|\/\/|\/?\*|#[^[]|$)|\brequire\(/;
const TOKEN = /\w+|[!=<>&|+*%?-]+/g;

/** The hunks that replace code, and of them the most that drop the same word or operator. */
export async function placesOf(git: Git, commit: string): Promise<{ hunks: number; places: Place[] }> {
  const files = parseDiff(await patchWithoutContext(git, [`${commit}^`, commit]));
  const hunks = files
    .filter(({ from = '', to }) => from === to && languageOf(from))
    .flatMap(({ from: file = '', chunks }) =>
      chunks.map(({ oldStart, changes }): Place => {
        const side = (wanted: string) =>
          changes.filter(({ type }) => type === wanted).map(({ content }) => content.slice(1));
        return { file, line: oldStart, removed: side('del'), added: side('add') };
      }),
    )
    .filter(({ removed }) => codeOf(removed).length > 0);

  const drops = hunks.flatMap((hunk) => droppedBy(hunk).map((token) => ({ token, hunk })));
  const [commonest = []] = [...groupBy(drops, ({ token }) => token).values()].sort((a, b) => b.length - a.length);
  return { hunks: hunks.length, places: commonest.map(({ hunk }) => hunk) };
}

export const LATER_COMMITS = 100;

/** The first that descend from `commit`, without merges. */
export async function commitsAfter(git: Git, commit: string): Promise<string[]> {
  const order = ['--no-merges', '--ancestry-path', '--reverse', '--date-order'];
  return ((await git.text(['rev-list', ...order, `${commit}..HEAD`])).match(/\w+/g) ?? []).slice(0, LATER_COMMITS);
}

const codeOf = (lines: string[]) => lines.filter((line) => !NOT_CODE.test(line));

function droppedBy({ removed, added }: Place): string[] {
  const tokensOf = (lines: string[]) => groupBy(codeOf(lines).join('\n').match(TOKEN) ?? [], (token) => token);
  const after = tokensOf(added);
  return [...tokensOf(removed)]
    .filter(([token, all]) => all.length > (after.get(token)?.length ?? 0))
    .map(([token]) => token);
}
