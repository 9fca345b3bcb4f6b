import { signInLink } from '../../api/dashboard/link.ts';
import type { ServerLimits } from '../../api/limits.ts';
import { startServer } from '../../api/server.ts';
import type { Context } from '../../app/context.ts';
import { joinFleet } from '../../app/fleet.ts';
import { prepareServer } from '../../app/server.ts';
import { resolveHome } from '../../config/home.ts';
import { keepHeapLean } from '../../config/lean-heap.ts';
import { ensureToken, tokenFile } from '../../config/secrets/token.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import type { CommonOptions } from '../command.ts';
import { withContext } from '../context.ts';
import { drainOn, nextInterrupt } from '../interruptible.ts';
import { paint, printJson, printLine, progress } from '../output/terminal.ts';

export interface ServeOptions extends CommonOptions, ServerLimits {
  port: number;
  host: string;
  concurrency: number;
  drainSeconds: number;
  lockSeconds: number;
  nightly: boolean;
}

/** The workers that start and stop with a coordinator. */
export interface Crew {
  /** The server is announced only after this. */
  joined?: Promise<unknown>;
  shown?: { json: object; text: string };
  drain(): Promise<unknown>;
  stop(): Promise<unknown>;
}

type StartCrew = (server: { url: string; token: string; context: Context }) => Promise<Crew | undefined>;

export function serve(options: ServeOptions): Promise<undefined> {
  const { concurrency } = options;
  return serveWith(options, async ({ url, token }) => {
    if (concurrency === 0) return undefined;
    const { drain, stop } = await joinFleet({ server: url, token, env: process.env, concurrency });
    return { drain, stop };
  });
}

export async function serveWith(options: ServeOptions, startCrew: StartCrew): Promise<undefined> {
  keepHeapLean();
  const roots = [...new Set(await Promise.all((options.repo ?? ['.']).map(findCheckout)))];
  const { env } = process;

  await withContext({}, async (context) => {
    const work = await prepareServer.run({ ...options, roots }, context);
    const { token, isNew } = await ensureToken(resolveHome(env), env);
    const file = tokenFile(resolveHome(env));
    // Printed before the port is opened, since the first start is the only one that prints it.
    if (isNew && !options.json) printLine(`Generated a token, kept in ${file}\nToken: ${paint('bold', token)}`);
    const interrupted = nextInterrupt();
    const server = await startServer(work, { ...options, hostname: options.host, token });

    let crew: Crew | undefined;
    try {
      if (work.isCoordinator) crew = await startCrew({ url: server.url, token, context });
      await Promise.race([crew?.joined, interrupted]);

      const dashboard = signInLink(server.url, token);
      if (options.json)
        printJson({ url: server.url, dashboard, repos: roots, ...(isNew && { token }), ...crew?.shown?.json });
      else {
        printLine(`Burnish is listening on ${paint('bold', server.url)} for ${roots.join(', ')}`);
        if (!isNew) printLine(`The token is in ${env.BURNISH_TOKEN?.trim() ? 'BURNISH_TOKEN' : file}`);
        if (crew?.shown) printLine(crew.shown.text);
        printLine(`Dashboard: ${paint('bold', dashboard)}`);
      }

      await drainOn(await interrupted, options.drainSeconds, () => Promise.all([server.drain(), crew?.drain()]));
      const leavesWorkers = work.isCoordinator && !crew?.shown;
      progress(`Stopping. ${leavesWorkers ? 'Workers wait for' : 'Runs under way resume at'} the next start.`);
    } finally {
      await crew?.stop();
      await server.close();
    }
  });
  return undefined;
}
