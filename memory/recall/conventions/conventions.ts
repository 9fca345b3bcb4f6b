import type { Scrub } from '../../../config/secrets/scrub.ts';
import type { Convention } from '../../../shapes/brief.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { listFiles } from '../../../workspace/git/trees.ts';
import type { IsHidden } from '../../../workspace/paths.ts';
import { languageOf } from '../../../workspace/syntax.ts';
import type { History, Precedent } from '../../history/history.ts';
import { changelogHabit } from './changelog.ts';
import { guideConventions } from './guide.ts';
import { subjectStyle } from './subjects.ts';

const SUBJECTS_READ = 60;

/** How people write a change here, as `commit` and its history show it. The habits come first, since they are short. */
export async function conventionsAt(
  { git, history, isHidden, scrub }: { git: Git; history: History; isHidden: IsHidden; scrub: Scrub },
  { commit, request, likely }: { commit: string; request: string; likely: string[] },
): Promise<Convention[]> {
  const files = (await listFiles(git, commit)).map(({ path }) => path).filter((file) => !isHidden(file));
  const [changelog, recent, guide] = await Promise.all([
    changelogHabit(git, { commit, files, likely, isHidden, scrub }),
    history.recent(commit, SUBJECTS_READ),
    guideConventions(git, { commit, files, request, scrub }),
  ]);
  // The examples are taken from the front, and should be of changes to code.
  const isToCode = (past: Precedent) => Number(past.files.some(languageOf));
  const subjects = subjectStyle(recent.toSorted((a, b) => isToCode(b) - isToCode(a)).map(({ subject }) => subject));
  return [changelog, subjects, ...guide].filter((convention) => convention !== undefined);
}
