import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { proxiedFetch } from '../../../config/fetch.ts';
import { VERSION } from '../../../config/package-file.ts';
import { Problem } from '../../../config/problem.ts';
import { maskFromNowOn } from '../../../config/secrets/scrub.ts';
import type { Project } from '../../../jobs/project.ts';
import { refusal, within } from '../context.ts';
import { apiUrlIn, type Slug, slugOf } from './address.ts';
import { type App, requireCredentials } from './credentials.ts';
import { type Caller, toGitHubProblem } from './failure.ts';

const TIMEOUT_MS = 30_000;
const TOKEN_LIFE_MS = 60 * 60_000;
/** The other half is for a long upload that starts at the last moment. */
const REUSE_MS = TOKEN_LIFE_MS / 2;
const Client = Octokit.plugin(paginateRest);

type Reach = Project & { signal?: AbortSignal };
export type GitHub = Awaited<ReturnType<typeof connectToGitHub>>;

interface Installation {
  token: string;
  /** Such as `{ contents: 'write' }`. */
  permissions: Record<string, string>;
}

const installations = new Map<string, Installation & { until: number }>();

/** For deliveries, which the settings must ask for. */
export async function openGitHub(project: Reach) {
  if (project.settings.delivery.to !== 'github')
    throw refusal('GitHub is off. Set delivery.to in burnish.json to "github".');
  return connectToGitHub(project);
}

/** It neither retries nor waits. A delivery's tries do both, in a way that outlasts the process. */
export async function connectToGitHub(project: Reach) {
  const credentials = requireCredentials(project.env);
  const slug = await slugOf(project);
  if ('token' in credentials) return { api: connect(project, slug, 'token', { auth: credentials.token }), slug };

  const { token, permissions } = await installationOn(project, slug, credentials);
  const api = connect(project, slug, 'installation', { auth: token });
  api.hook.error('request', (error) => {
    // The token may have been revoked, or be older than a permission that was granted since.
    if (!(error instanceof Problem) || error.kind !== 'not-found') installations.clear();
    throw error;
  });
  return { api, slug, app: { id: credentials.appId, permissions } };
}

/** A token of the App's that is good for this one repository. */
export async function installationOn(project: Reach, slug: Slug, app: App): Promise<Installation> {
  const key = JSON.stringify([apiUrlIn(project.env), slug.owner, slug.repo, app]);
  const known = installations.get(key);
  if (known && known.until > Date.now()) return known;

  const api = connect(project, slug, 'app', { authStrategy: createAppAuth, auth: app });
  const { data } = await api.request('GET /repos/{owner}/{repo}/installation', { ...slug });
  const asked = { type: 'installation', installationId: data.id, repositoryNames: [slug.repo] };
  const { token, permissions } = (await api.auth(asked)) as Installation;
  maskFromNowOn({ name: "the GitHub App's token", value: token }, TOKEN_LIFE_MS);
  installations.set(key, { token, permissions, until: Date.now() + REUSE_MS });
  return { token, permissions };
}

function connect({ env, signal }: Reach, slug: Slug, caller: Caller, auth: { auth: unknown; authStrategy?: unknown }) {
  const base = apiUrlIn(env);
  // The address of a next page comes from the server, and the token goes along. A redirect to another host drops it.
  const fetchFromBase = async (url: string, init: RequestInit) => {
    if (new URL(url).origin !== base.origin) throw new Error(`it linked to ${new URL(url).origin}`);
    return proxiedFetch(url, { ...init, signal: within(TIMEOUT_MS, signal) });
  };
  const api = new Client({
    ...auth,
    baseUrl: base.href.replace(/\/$/, ''),
    userAgent: `burnish/${VERSION}`,
    request: { fetch: fetchFromBase },
  });
  api.hook.error('request', (error) => {
    throw toGitHubProblem(error, { host: base.host, name: `${slug.owner}/${slug.repo}`, now: Date.now(), caller });
  });
  return api;
}
