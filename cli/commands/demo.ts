import { randomUUID } from 'node:crypto';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createClient } from '../../api/client/client.ts';
import { startServer } from '../../api/server.ts';
import { requireModel, resolveModels } from '../../config/models.ts';
import type { Settings } from '../../config/settings.ts';
import { loadSettings } from '../../config/settings-file.ts';
import { openProject } from '../../graph/project.ts';
import { findCheckout } from '../../workspace/git/repository.ts';
import { type CommonOptions, EXIT, type Result, repoOf } from '../command.ts';
import { SCRIPT } from '../demo/script.ts';
import { serveScript } from '../demo/scripted-model.ts';
import { copyShop } from '../demo/shop.ts';
import { summarise, type Tour, takeTour } from '../demo/tour.ts';
import { withHost } from '../host.ts';
import { onInterrupt } from '../interruptible.ts';
import { paint, printLine, progress } from '../output/terminal.ts';

/** The models that the demo uses, and how it introduces them. */
interface Cast {
  headline: string;
  models: Settings['models'];
  env: NodeJS.ProcessEnv;
  close?(): Promise<void>;
}

export async function demo(options: CommonOptions & { live?: boolean; keep?: boolean }): Promise<Result> {
  const say = options.json ? progress : printLine;
  const cast = options.live ? await liveCast(repoOf(options)) : await scriptedCast();
  say(paint('bold', cast.headline));

  const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'burnish-demo-')));
  const home = path.join(folder, 'data');
  const shop = path.join(folder, 'shop');
  const interrupted = new AbortController();
  const stopListening = onInterrupt(() => interrupted.abort());
  let tour: Tour;
  try {
    await copyShop(shop, { models: cast.models, sandbox: options.live ? 'auto' : 'none' });
    tour = await withHost(
      async (host) => {
        const { repository } = await openProject(host, shop);
        const token = randomUUID();
        const server = await startServer(host, {
          hostname: '127.0.0.1',
          port: 0,
          repositories: [repository],
          token,
          concurrency: 1,
          nightly: false,
        });
        const api = createClient({ url: server.url, token });
        return takeTour({ api, shop, store: host.store, say, signal: interrupted.signal }).finally(server.close);
      },
      { ...cast.env, BURNISH_HOME: home },
    );
  } finally {
    stopListening();
    await cast.close?.();
    if (!options.keep) await rm(folder, { recursive: true, force: true });
  }

  const isDelivered = tour.runs.length > 0 && tour.runs.every((run) => run.status === 'succeeded');
  const farewell = options.keep
    ? `Look around: BURNISH_HOME=${home} burnish show --repo ${shop}`
    : 'The copy is deleted; --keep keeps it. For your own repository: burnish init, then burnish run "REQUEST".';
  return {
    json: { scripted: !options.live, ...tour, ...(options.keep && { repo: shop, home }) },
    text: `\n${summarise(tour)}\n\n${farewell}`,
    exitCode: isDelivered && tour.nightfall?.night.status === 'succeeded' ? EXIT.done : EXIT.no,
  };
}

async function scriptedCast(): Promise<Cast> {
  const server = await serveScript(SCRIPT);
  return {
    headline:
      "The model's replies in this demo come from a script. Git, the tests, the vectors and the database are real.",
    models: { coder: { name: 'openai:script', baseUrl: server.url } },
    env: { ...process.env, BURNISH_MODEL: undefined },
    close: server.close,
  };
}

/** The model is the one that `run` would use here; outside a repository, the environment's. */
async function liveCast(repo: string): Promise<Cast> {
  const settings = await loadSettings(await findCheckout(repo).catch(() => '.'));
  const coder = requireModel(resolveModels({ ...settings, coder: undefined }, process.env).coder);
  return {
    headline: `This demo is live: the replies come from ${coder.name}.`,
    models: settings.models,
    env: process.env,
  };
}
