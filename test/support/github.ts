// A GitHub on loopback: the REST routes that Burnish uses, and git over HTTP. Both want a token.

import { spawn } from 'node:child_process';
import { createHmac, randomUUID } from 'node:crypto';
import { buffer, text } from 'node:stream/consumers';
import { gitHubApp } from './github-app.ts';
import { gitHubChecks } from './github-checks.ts';
import { lfsServer } from './github-lfs.ts';
import { inOrderAsked, userOf } from './github-reviews.ts';
import { listening } from './listening.ts';
import { repository } from './repository.ts';

export const GITHUB_TOKEN = 'token-of-github-7d41';
const WEBHOOK_SECRET = 'secret-of-webhook-90c2';
const PAGE = 2;
const PERMISSIONS = { maya: 'admin', will: 'write', tria: 'read' };

/** Each of `faults` answers the next request that its `on` matches: in its place, or with `late` after it took effect. */
export async function loopbackGitHub() {
  const remote = repository();
  remote.git('config', 'core.bare', 'true');
  const state = { pulls: [], comments: [], reviews: [], lineComments: [], authors: {}, faults: [], calls: [] };
  const app = gitHubApp();
  const lfs = lfsServer();
  const checks = await gitHubChecks();
  const isToken = (token) => token === GITHUB_TOKEN || app.tokens.includes(token);

  const url = await listening(async (request, response) => {
    const address = new URL(request.url, url);
    // Node would keep only the first. GitHub refuses two.
    const [authorization = '', another] = request.headersDistinct.authorization ?? [];
    if (another !== undefined) return response.writeHead(400).end();
    if (address.pathname.startsWith('/storage/lfs/')) return lfs.upload(address, request, response);
    if (address.pathname.startsWith('/acme/shop.git/')) {
      const [, token] = String(Buffer.from(authorization.replace(/^Basic /, ''), 'base64')).split('x-access-token:');
      if (!isToken(token)) return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
      if (address.pathname.includes('/info/lfs/')) return lfs.api(address, request, response);
      return serveGit(remote.root, address, request, response);
    }
    const call = `${request.method} ${address.pathname.replace('/api/v3/repos/acme/shop', '')}`.trim();
    const fields = JSON.parse((await text(request)) || '{}');
    state.calls.push(call + address.search);
    const index = state.faults.findIndex(({ on }) => on === call);
    const [fault] = index < 0 ? [] : state.faults.splice(index, 1);
    const asUser = () => (!fault || fault.late) && route(call, fields, address);
    const isKnown = isToken(authorization.replace(/^token /, ''));
    const answer = app.answer(call, fields, authorization) ?? (isKnown ? asUser() : error(401, 'Bad credentials'));
    const { status = 200, headers, body = {} } = fault ?? answer;
    return response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });

  function openPull({ head, base, title, body }) {
    const has = (branch) => remote.git('branch', '--list', branch) !== '';
    if (!has(head) || !has(base) || !title) return invalid('head, base or title is invalid');
    if (body.length > 65_536) return invalid('body is too long (maximum is 65536 characters)');
    if (state.pulls.some((pull) => pull.head === head && pull.state === 'open')) {
      return invalid(`A pull request already exists for acme:${head}.`);
    }
    const number = 101 + state.pulls.length;
    const pull = { number, head, base, title, body, state: 'open', html_url: `${url}/acme/shop/pull/${number}` };
    state.pulls.push(pull);
    return { status: 201, body: pull };
  }

  function route(call, fields, address) {
    const [number, id] = (call.match(/\d+/g) ?? []).map(Number);
    const pull = state.pulls.find((each) => each.number === number);
    const permission = PERMISSIONS[call.split('/')[2]];
    const isAskedFor = (each) => `acme:${each.head}` === address.searchParams.get('head') && each.state === 'open';
    const routes = {
      GET: () => ({ body: { full_name: 'acme/shop', permissions: { pull: true, push: true } } }),
      'GET /collaborators/N/permission': () => permission && { body: { permission } },
      'POST /pulls': () => openPull(fields),
      'GET /pulls': () => pageOf(state.pulls.filter(isAskedFor), address),
      'GET /pulls/N': () => pull && { body: { ...pull, head: { sha: remote.git('rev-parse', pull.head) } } },
      'PATCH /pulls/N': () => pull && { body: Object.assign(pull, fields) },
      'GET /pulls/N/reviews/N': () => ({ body: state.reviews.find((review) => review.id === id) }),
      'GET /pulls/N/comments': () => pageOf(state.lineComments, address),
      'GET /pulls/comments': () => pageOf(inOrderAsked(state.lineComments, address.searchParams), address),
      'GET /commits': () => {
        const sha = address.searchParams.get('sha');
        return sha in state.authors && { body: [{ sha, author: state.authors[sha] && userOf(state.authors[sha]) }] };
      },
      'GET /commits/N/check-runs': () => {
        const runs = checks.latestOn(call.split('/')[2]);
        const { headers, body } = pageOf(runs, address);
        return { headers, body: { total_count: runs.length, check_runs: body } };
      },
      'GET /check-runs/N/annotations': () => ({ body: checks.annotationsOf(number) }),
      'GET /actions/jobs/N/logs': () => checks.logOf(number),
      'GET /issues/N/comments': () =>
        pageOf(
          state.comments.filter((each) => each.number === number),
          address,
        ),
      'POST /issues/N/comments': () => {
        state.comments.push({ number, body: fields.body, html_url: `${url}/acme/shop/issues/${number}#comment` });
        return { status: 201, body: state.comments.at(-1) };
      },
    };
    return routes[call.replace(/(?<=(?:collaborators|commits)\/)[^/]+|\d+/g, 'N')]?.() || error(404, 'Not Found');
  }

  return {
    ...state,
    app,
    lfs,
    checks,
    git: remote.git,
    env: { GITHUB_TOKEN, GITHUB_API_URL: `${url}/api/v3`, GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET },
    /** Makes this the origin of `repo`. */
    host(repo) {
      repo.git('push', `${remote.root}/.git`, 'main');
      repo.git('remote', 'add', 'origin', `${url}/acme/shop.git`);
    },
  };
}

const error = (status, message, more) => ({ status, body: { message, ...more } });
const invalid = (message) => error(422, 'Validation Failed', { errors: [{ resource: 'PullRequest', message }] });

function pageOf(items, address) {
  const page = Number(address.searchParams.get('page') ?? 1);
  const next = new URL(address);
  next.searchParams.set('page', page + 1);
  const headers = items.length > page * PAGE ? { link: `<${next}>; rel="next"` } : {};
  return { headers, body: items.slice((page - 1) * PAGE, page * PAGE) };
}

async function serveGit(root, { pathname, search }, request, response) {
  const backend = spawn('git', ['http-backend'], {
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'burnish',
      PATH_INFO: pathname.replace('/acme/shop', '/'),
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    },
  });
  request.pipe(backend.stdin).on('error', () => {});
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const headers = String(output.subarray(0, end)).split('\r\n');
  return response
    .writeHead(
      200,
      headers.flatMap((line) => line.split(': ')),
    )
    .end(output.subarray(end + 4));
}

/** `event` is such as "issues.labeled". */
export function payloadOf(event, login, fields) {
  const sender = { login, type: login.endsWith('[bot]') ? 'Bot' : 'User' };
  return { action: event.split('.')[1], repository: { full_name: 'Acme/Shop' }, sender, ...fields };
}

/** Sends an event as GitHub does, each time under a new delivery id. */
export async function sendWebhook(server, event, payload, { secret = WEBHOOK_SECRET, asForm = false } = {}) {
  const json = JSON.stringify(payload, null, 1);
  const body = asForm ? String(new URLSearchParams({ payload: json })) : json;
  const headers = {
    'content-type': asForm ? 'application/x-www-form-urlencoded' : 'application/json',
    'x-github-event': event.split('.')[0],
    'x-github-delivery': randomUUID(),
    ...(secret && { 'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}` }),
  };
  const response = await fetch(`${server.url}/webhooks/github`, { method: 'POST', headers, body });
  return { code: response.status, ...(await response.json()) };
}
