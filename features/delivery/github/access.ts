// Who has write access, by GitHub's own word. A comment's `author_association` does not tell.
import type { GitHub } from './client.ts';
import { unlessMissing } from './failure.ts';

/** `permission` reads "write" for a maintainer, and "read" for one who may only triage. */
export async function mayWrite({ api, slug }: GitHub, username: string): Promise<boolean> {
  const answer = await api
    .request('GET /repos/{owner}/{repo}/collaborators/{username}/permission', { ...slug, username })
    .catch(unlessMissing);
  // A token that cannot see the repository gets a 404 too. That is a fault to mend, and says nothing of the person.
  if (!answer) await api.request('GET /repos/{owner}/{repo}', { ...slug });
  return ['admin', 'maintain', 'write'].includes(answer?.data.permission ?? 'none');
}

/** False also for an address that belongs to no account. A commit that GitHub lacks was merged in this checkout, by its owner. */
export async function isByWriter(github: GitHub, sha: string): Promise<boolean> {
  const { api, slug } = github;
  const answer = await api
    .request('GET /repos/{owner}/{repo}/commits', { ...slug, sha, per_page: 1 })
    .catch(unlessMissing);
  if (!answer) await api.request('GET /repos/{owner}/{repo}', { ...slug });
  const login = answer?.data[0]?.author?.login;
  return !answer || (login !== undefined && (await mayWrite(github, login)));
}
