import type { Git } from '../../../workspace/git/git.ts';

export interface Commit {
  sha: string;
  parents: string[];
  /** When it was committed, in milliseconds. */
  time: number;
  authorEmail: string;
  /** Its author, their date and its subject, which a rebase or a cherry-pick leaves as they were. */
  identity: string;
  subject: string;
  message: string;
}

/** Newest first. With `--no-walk`, only the commits named. */
export async function readCommits(
  git: Git,
  revisions: string[],
  walk: '--topo-order' | '--no-walk' = '--topo-order',
): Promise<Commit[]> {
  const format = '--format=%x00%H%x00%P%x00%ct%x00%ae%x00%at%x00%B%x00';
  const fields = (await git.text(['rev-list', walk, format, '--end-of-options', ...revisions, '--'])).split('\0');
  const commits: Commit[] = [];
  for (let i = 1; i + 6 < fields.length; i += 7) {
    const [sha = '', parents = '', time, authorEmail = '', authored, message = ''] = fields.slice(i, i + 6);
    const [subject = ''] = message.split('\n', 1);
    const identity = `${authorEmail} ${authored} ${subject}`;
    commits.push({
      sha,
      parents: parents.split(' ').filter(Boolean),
      time: Number(time) * 1000,
      authorEmail,
      identity,
      subject,
      message,
    });
  }
  return commits;
}
