// Review comments, with every field that GitHub's OpenAPI description requires of a `pull-request-review-comment`.
import type { components } from '@octokit/openapi-types';

type Schemas = components['schemas'];
const API = 'https://api.github.com';

export function userOf(login: string): Schemas['simple-user'] {
  const url = `${API}/users/${login}`;
  return {
    login,
    id: 1,
    node_id: 'U_1',
    avatar_url: 'https://avatars.githubusercontent.com/u/1',
    gravatar_id: '',
    url,
    html_url: `https://github.com/${login}`,
    followers_url: `${url}/followers`,
    following_url: `${url}/following{/other_user}`,
    gists_url: `${url}/gists{/gist_id}`,
    starred_url: `${url}/starred{/owner}{/repo}`,
    subscriptions_url: `${url}/subscriptions`,
    organizations_url: `${url}/orgs`,
    repos_url: `${url}/repos`,
    events_url: `${url}/events{/privacy}`,
    received_events_url: `${url}/received_events`,
    type: login.endsWith('[bot]') ? 'Bot' : 'User',
    site_admin: false,
  };
}

/** A higher id is later. Everyone is a `MEMBER`, which says nothing of write access. A null login is a deleted account. */
export function reviewComment(
  id: number,
  login: string | null,
  body: string,
  more = {},
): Schemas['pull-request-review-comment'] {
  const [url, pull] = [`${API}/repos/acme/shop/pulls/comments/${id}`, `${API}/repos/acme/shop/pulls/7`];
  const link = `https://github.com/acme/shop/pull/7#discussion_r${id}`;
  const at = new Date(Date.UTC(2025, 0, 1, 0, id)).toISOString().replace('.000', '');
  return {
    url,
    id,
    node_id: `PRRC_${id}`,
    pull_request_review_id: 1,
    diff_hunk: "@@ -1,2 +1,3 @@\n export function pay(order) {\n+  console.log('paying', order);",
    path: 'src/pay.js',
    line: 2,
    original_line: 2,
    side: 'RIGHT',
    commit_id: 'c'.repeat(40),
    original_commit_id: 'c'.repeat(40),
    user: login ? userOf(login) : null,
    body,
    created_at: at,
    updated_at: at,
    html_url: link,
    pull_request_url: pull,
    author_association: 'MEMBER',
    _links: { self: { href: url }, html: { href: link }, pull_request: { href: pull } },
    ...more,
  };
}

/** As `GET /repos/{owner}/{repo}/pulls/comments` orders them: by rising id, unless `sort` is given. */
export function inOrderAsked(comments: Schemas['pull-request-review-comment'][], query: URLSearchParams) {
  const rising = comments.toSorted((a, b) => Number(a.id) - Number(b.id));
  return query.has('sort') && query.get('direction') === 'desc' ? rising.reverse() : rising;
}
