import { signInLink } from '../../api/dashboard/link.ts';
import type { ServerLimits } from '../../api/limits.ts';
import { startServer } from '../../api/server.ts';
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

interface ServeOptions extends CommonOptions, ServerLimits {
  port: number;
  host: string;
  concurrency: number;
  drainSeconds: number;
  lockSeconds: number;
  nightly: boolean;
}

export async function serve(options: ServeOptions): Promise<undefined> {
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

    const { concurrency } = options;
    const own =
      work.isCoordinator && concurrency > 0
        ? await joinFleet({ server: server.url, token, env, concurrency })
        : undefined;

    const dashboard = signInLink(server.url, token);
    if (options.json) printJson({ url: server.url, dashboard, repos: roots, ...(isNew && { token }) });
    else {
      printLine(`Burnish is listening on ${paint('bold', server.url)} for ${roots.join(', ')}`);
      if (!isNew) printLine(`The token is in ${env.BURNISH_TOKEN?.trim() ? 'BURNISH_TOKEN' : file}`);
      printLine(`Dashboard: ${paint('bold', dashboard)}`);
    }

    await drainOn(await interrupted, options.drainSeconds, () => Promise.all([server.drain(), own?.drain()]));
    progress(
      work.isCoordinator
        ? 'Stopping. Workers wait for the next start.'
        : 'Stopping. Runs under way resume at the next start.',
    );
    await own?.stop();
    await server.close();
  });
  return undefined;
}
