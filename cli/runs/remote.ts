import path from 'node:path';
import { createClient } from '../../api/client/client.ts';
import { Unanswered } from '../../api/client/failures.ts';
import { Problem } from '../../config/problem.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { shellWord } from '../../workspace/shell/word.ts';
import { repoOf } from '../command.ts';
import { formatRun } from '../output/run.ts';
import { paint, progress } from '../output/terminal.ts';
import type { Runs, ServerOptions } from './runs.ts';

/** The runs of a shared server. `--repo` then names one of the repositories that it serves. */
export function remoteRuns(url: string, options: ServerOptions): Runs {
  const client = createClient({ url, token: process.env.BURNISH_TOKEN, onSetback: tellOf });
  const flag = options.server ? ` --server ${shellWord(client.url)}` : '';
  const repo = options.repo && servedName(repoOf(options));

  return {
    root: () =>
      findCheckout('.')
        .catch(() => findCheckout(repoOf(options)))
        .catch(() => process.cwd()),
    submit: (request) => client.submit({ ...request, repo }).catch(inFlags),
    send: ({ id }, message) =>
      client
        .send(id, message)
        .catch(ifUnanswered(`The message may have arrived. Look before you send it again: burnish show ${id}${flag}`)),
    cancel: client.cancel,
    watch(id, { after, signal, show }) {
      const follow = async () => {
        for await (const { event } of client.follow(id, { after, signal })) show(event);
      };
      return follow().catch(
        ifUnanswered(`The run is kept there. Follow it again: burnish run --continue ${id}${flag}`),
      );
    },
    get: client.run,
    lastEventId: async ({ id }) => (await client.overview(id)).lastEventId,
    latest: async (limit) => ({ place: repo ?? client.url, page: await client.runs({ repo, limit }).catch(inFlags) }),
    patch: async ({ id }) => Buffer.from(await client.diff(id)),
    spans: ({ id }) => client.trace(id),
    report: async (run) => formatRun(run, { ...(await client.overview(run.id)), server: { flag } }),
  };
}

/** A relative path, such as ".", means nothing to the server, but the name of its folder may. */
function servedName(written: string): string {
  return path.isAbsolute(written) ? written : path.basename(path.resolve(written));
}

function tellOf(problem: Problem): void {
  const setback = problem instanceof Unanswered ? 'The connection to the server is lost.' : problem.message;
  progress(paint('yellow', `${setback} Trying again.`));
}

/** The server's remedy names a field of the request, which here is an option. */
function inFlags(error: unknown): never {
  if (!(error instanceof Problem)) throw error;
  throw new Problem(error.kind, error.message.replace('Set "repo" to', 'Give --repo with the path or folder name of'));
}

function ifUnanswered(advice: string) {
  return (error: unknown): never => {
    throw error instanceof Unanswered ? new Problem('unavailable', `${error.message} ${advice}`) : error;
  };
}
