// A worker's way to one job's project on the coordinator.
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { mayBeProxied, proxiedFetch } from '../../../config/fetch.ts';
import { codeOf, Problem, type ProblemKind, rootMessageOf } from '../../../config/problem.ts';
import { pause } from '../../../config/wait.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { outwaitingOtherGits } from '../../../workspace/git/locks.ts';
import { toLines } from '../../../workspace/git/quoting.ts';
import { Unreachable } from '../unreachable.ts';

export interface Access {
  url: string;
  token: string;
  signal: AbortSignal;
}

export type Link = ReturnType<typeof linkTo>;

const KINDS: Partial<Record<number, ProblemKind>> = {
  403: 'forbidden',
  404: 'not-found',
  409: 'conflict',
};
const TRIES = 3;
/** The coordinator's git sends a sign of life every second. */
const SILENCE_SECONDS = 60;
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-prune', '--no-write-fetch-head', '--no-recurse-submodules'];

export function linkTo({ token, signal, ...access }: Access) {
  const url = access.url.replace(/\/+$/, '');
  const authorization = `Bearer ${token}`;

  function cutOff(error: unknown): never {
    signal.throwIfAborted();
    throw new Unreachable(rootMessageOf(error), { cause: error });
  }

  async function send(route: string, init: RequestInit = {}): Promise<Response> {
    const headers = { authorization, ...init.headers };
    // `fetch` leaves a listener on its signal, and to follow a redirect it would keep a copy of all that it sends.
    const request = { ...init, headers, signal: AbortSignal.any([signal]), redirect: 'error' } as const;
    const response = await proxiedFetch(`${url}/${route}`, request, { isUnbounded: true }).catch(cutOff);
    if (response.ok) return response;
    const { status } = response;
    const { detail } = (await response.json().catch(() => ({}))) as { detail?: string };
    // With no detail, a proxy has answered in its place.
    if (status === 401) throw new Problem('unauthorized', detail ?? "The coordinator refuses this worker's token.");
    if (!detail || status === 429 || response.headers.has('retry-after')) throw new Unreachable(`HTTP ${status}`);
    throw new Problem(KINDS[status] ?? 'unavailable', detail);
  }

  /** Git takes these from its environment, so the token is in no file, and in no process's arguments. */
  function gitVariables(remote: string): NodeJS.ProcessEnv {
    const settings = [
      [`remote.${remote}.url`, url],
      ['http.extraHeader', ''],
      ['http.extraHeader', `Authorization: ${authorization}`],
      ['http.followRedirects', 'false'],
      ['http.lowSpeedLimit', '1'],
      ['http.lowSpeedTime', String(SILENCE_SECONDS)],
      ['credential.helper', ''],
      ['protocol.version', '2'],
      ...(mayBeProxied(url) ? [] : [['http.proxy', '']]),
    ];
    const pairs = settings.flatMap(([key, value], i) => [
      [`GIT_CONFIG_KEY_${i}`, key],
      [`GIT_CONFIG_VALUE_${i}`, value],
    ]);
    return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(settings.length), GIT_ASKPASS: '' };
  }

  return {
    signal,
    send,
    gitVariables,
    below: (route: string) => ({ url: `${url}/${route}`, token, signal }),

    async ask<Answer>(route: string, question?: object): Promise<Answer> {
      const posting = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(question),
      };
      return (await send(route, question && posting)).json().catch(cutOff) as Promise<Answer>;
    },

    /** The file appears whole or not at all, and only its owner can read it. `drafts` is a folder on the same disk. */
    async download(route: string, to: { file: string; drafts: string; isProgram?: boolean }): Promise<void> {
      const draft = path.join(to.drafts, randomUUID());
      for (const folder of [to.drafts, path.dirname(to.file)]) await mkdir(folder, { recursive: true });
      const { body } = await send(route);
      try {
        await pipeline(body ?? [], createWriteStream(draft, { mode: to.isProgram ? 0o700 : 0o600 }));
        await rename(draft, to.file);
      } catch (error) {
        await rm(draft, { force: true });
        // The disk's faults have a code of their own.
        if (signal.aborted || codeOf(error) === undefined) cutOff(error);
        throw error;
      }
    },

    /** By their hashes alone, so that the coordinator lists no ref. */
    async fetch(git: Git, objects: string[], how: { remote?: string; options?: string[] } = {}): Promise<void> {
      if (objects.length === 0) return;
      const { remote = 'coordinator', options = [] } = how;
      const given = { input: toLines([...new Set(objects)]), env: gitVariables(remote), signal };
      for (let tries = 1; ; tries++) {
        try {
          await outwaitingOtherGits(() => git.text([...FETCH, ...options, '--stdin', '--', remote], given));
          return;
        } catch (error) {
          // Git does not say whether it was cut off or refused. A request of our own throws for either.
          const probe = await send('info/refs?service=git-upload-pack', { headers: { 'git-protocol': 'version=2' } });
          await probe.body?.cancel();
          if (tries === TRIES) throw error;
          await pause(tries * 500, signal);
        }
      }
    },
  };
}

/** A job that is stopped does not wait for its turn behind the fetches of others. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = () => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}

/**
 * For what the coordinator could not get either. It may never be needed, and if it is, checking it out fails as it
 * would there. So this only logs why.
 */
export function passOver(error: unknown): false {
  const isLacking = error instanceof Problem && ['not-found', 'unavailable'].includes(error.kind);
  if (!isLacking || error instanceof Unreachable) throw error;
  console.error(error.message);
  return false;
}
