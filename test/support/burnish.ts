import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished } from 'vitest';
import { KEY, scriptedModel } from './model.ts';
import { SHORT_LIVED } from './node-flags.ts';
import { repository, scratch } from './repository.ts';
import { CHECKS, SAMPLE } from './sample.ts';
import { SANDBOX } from './sandbox.ts';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const TOKEN = 'token-for-tests-1';

/** From Node 22, a process starts from the bytecode that earlier ones have left here. */
const NODE_COMPILE_CACHE = fileURLToPath(new URL('../../node_modules/.cache/bytecode', import.meta.url));

/** Starts the built command, with nothing of the developer's environment but the PATH. */
export function start(args, { cwd, env }) {
  const child = spawn(process.execPath, [...SHORT_LIVED, MAIN, ...args], {
    cwd,
    env: { PATH: process.env.PATH, NODE_COMPILE_CACHE, ...env },
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  return { child, exited };
}

export async function burnish(args, { input, ...options }) {
  const { child, exited } = start(args, options);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
  return { code, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
}

/** The sample repository, a scripted model, and a data folder: all that a user has before the first command. */
export async function setUp({ script, files, settings, env } = {}) {
  const model = await scriptedModel(script);
  const repo = repository({ ...SAMPLE, ...files });
  if (settings !== null)
    repo.save({ 'burnish.json': JSON.stringify({ checks: CHECKS, sandbox: SANDBOX, ...settings }) });
  const home = scratch();
  const environment = {
    HOME: scratch(),
    BURNISH_HOME: home,
    BURNISH_TOKEN: TOKEN,
    BURNISH_MODEL: 'openai:scripted',
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: `${model.url}/v1`,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: model.url,
    ...env,
  };
  const place = { cwd: repo.root, env: environment };
  return { model, repo, home, place, cli: (...args) => burnish(args, place), serve: (...args) => serve(args, place) };
}

/** For rivals whose replies come from one list, and so have to take turns. */
export const IN_TURN = ['--concurrency', '1'];

/** `setUp`, with a server running on it. */
export async function setUpServer(options, ...args) {
  const world = await setUp(options);
  return { ...world, api: await world.serve(...args) };
}

/** The fleet's suite puts a coordinator and a worker in the place of each server. */
export const servers = { start: startServer };
const serve = (args, place) => servers.start(args, place);

export async function startServer(args, place) {
  const { child, exited } = start(['serve', '--port', '0', '--json', ...args], place);
  const log = text(child.stderr);
  const failed = exited.then(async () => Promise.reject(new Error(`The server exited: ${await log}`)));
  const [announcement] = await Promise.race([once(child.stdout, 'data'), failed]);
  const { url, token, dashboard } = JSON.parse(announcement);

  async function send(method, route, { body, headers } = {}) {
    const response = await fetch(url + route, {
      method,
      headers: { authorization: `Bearer ${token ?? TOKEN}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const type = response.headers.get('content-type');
    return {
      status: response.status,
      type,
      headers: response.headers,
      body: await (type.includes('json') ? response.json() : response.text()),
    };
  }

  const api = {
    url,
    token,
    dashboard,
    send,
    get: async (route) => (await send('GET', route)).body,
    post: (route, body) => send('POST', route, { body }),

    async kill(signal) {
      child.kill(signal);
      return (await exited)[0];
    },

    async submit(request = {}) {
      const { status, body } = await api.post('/v1/requests', {
        prompt: 'Add profileUrl, made from the slug of a name',
        ...request,
      });
      expect({ status, detail: body.detail }).toEqual({ status: 202 });
      return body.id;
    },

    /** Reads the event stream to its end, which is when the run stops. */
    async events(id, headers) {
      const { body } = await send('GET', `/v1/requests/${id}/events`, { headers });
      return [...body.matchAll(/^data: (.*)\nid: (\d+)$/gm)].map(([, data, eventId]) => ({
        eventId,
        ...JSON.parse(data),
      }));
    },

    async settled(id) {
      await api.events(id);
      return api.get(`/v1/requests/${id}`);
    },

    run: async (request) => api.settled(await api.submit(request)),

    async reply(id, message, more) {
      expect((await api.post(`/v1/requests/${id}/messages`, { text: message, ...more })).status).toBe(202);
      return api.settled(id);
    },
  };
  return api;
}

/** Where the worktrees of a server on `home` are. In the fleet's suite, that is with its worker. */
export function workFolder(home, name = 'worktrees') {
  const worker = path.join(home, 'workers', '1');
  return path.join(existsSync(worker) ? worker : home, name);
}

/** How many the record holds. A worker stores one while its model is already thinking. */
export function toolResults(home) {
  const db = new Sqlite(path.join(home, 'burnish.db'), { readonly: true });
  const count = db.prepare("SELECT count(*) FROM messages WHERE body ->> 'role' = 'tool'").pluck().get();
  db.close();
  return count;
}

export const totals = (run) => run.attempts.map((attempt) => attempt.reward?.total);
