import { isBot } from '../../memory/history/log.ts';
import type { Commit, Mainline } from '../../rewards/outcomes/history/commits.ts';
import { OWN_EMAIL } from '../../workspace/git/environment.ts';
import type { Git } from '../../workspace/git/git.ts';

/** Whether the author of a commit that came by a pull request has write access. */
export type Vouch = (commit: string) => Promise<boolean>;

/** `hasPushed`: they put the commit on the target themselves, which takes write access. */
export async function authorOf(git: Git, { sha, authorEmail }: Commit, { steps, stepOf }: Mainline) {
  const described = await git.text(['log', '-1', '--no-show-signature', '--format=%an%x00%ce', sha, '--']);
  const [name = '', committer] = described.split('\0');
  const isPerson = authorEmail !== OWN_EMAIL && !isBot(`${name} <${authorEmail}>`);
  const isOnMainline = steps[stepOf.get(sha) ?? -1]?.sha === sha;
  return { name, isPerson, hasPushed: isPerson && isOnMainline && committer === authorEmail };
}
