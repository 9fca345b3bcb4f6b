import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cp, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { signInLink } from '../../api/dashboard/link.ts';
import { packageFile } from '../../config/package-file.ts';
import { Problem } from '../../config/problem.ts';
import type { Settings } from '../../config/settings.ts';
import { SETTINGS_FILE } from '../../config/settings-file.ts';
import { type Client, createClient } from '../../library/client/client.ts';
import { type Burnish, open } from '../../library/index.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { lendSrt } from '../../workspace/sandbox/srt/library.ts';
import { type CommonOptions, EXIT, repoOf } from '../command.ts';
import { liveModels, scriptedModels } from '../demo/models.ts';
import { OPEN_REQUEST } from '../demo/script.ts';
import { summarise, type Tour, takeTour } from '../demo/tour.ts';
import { whileInterruptible } from '../interruptible.ts';
import { paint, printJson, printLine, progress } from '../output/terminal.ts';

interface DemoOptions extends CommonOptions {
  live?: boolean;
  sandbox?: Settings['sandbox'];
  keep?: boolean;
  serve?: boolean;
  port?: number;
}

interface Demo {
  shop: string;
  home: string;
  signal: AbortSignal;
  say(text: string): void;
}

export async function demo(options: DemoOptions): Promise<undefined> {
  if (options.port !== undefined && !options.serve) throw new Problem('invalid', '--port needs --serve. Add that.');
  const say = options.json ? progress : printLine;
  const models = options.live ? await liveModels(repoOf(options), options.sandbox) : await scriptedModels();
  say(paint('bold', models.headline));

  const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'burnish-demo-')));
  const [shop, home] = [path.join(folder, 'shop'), path.join(folder, 'data')];
  try {
    await whileInterruptible(async (signal) => {
      // Ctrl-C reaches git too, whose death is then no news.
      await copyShop(shop, models.settings).finally(() => signal.throwIfAborted());
      const env = { ...models.env, BURNISH_HOME: home, BURNISH_TOKEN: randomUUID() };
      if (options.live) await lendSrt({ from: process.env, to: env });
      const burnish = await open({ repo: shop, env, concurrency: 1 });
      await present(burnish, { shop, home, signal, say }, options).finally(burnish.close);
    });
  } finally {
    await models.close?.();
    if (!options.keep) await rm(folder, { recursive: true, force: true });
  }
  return undefined;
}

async function present(burnish: Burnish, demo: Demo, options: DemoOptions): Promise<void> {
  const { shop, home, signal } = demo;
  const server = await burnish.serve({ port: options.port ?? 0, nightly: false });
  const api = createClient(server);
  const tour = await takeTour({ ...demo, api });
  process.exitCode = hasGoneWell(tour) ? EXIT.done : EXIT.no;
  if (options.serve && !options.live && !signal.aborted) await leaveQuestion(api, signal);
  const dashboard = options.serve && !signal.aborted ? signInLink(server.url, server.token) : undefined;

  if (options.json) {
    printJson({ scripted: !options.live, ...tour, dashboard, ...(options.keep && { repo: shop, home }) });
  } else {
    const summary = signal.aborted ? 'Interrupted.' : summarise(tour);
    printLine(`\n${summary}\n\n${whatNext(demo, { ...options, dashboard })}`);
  }
  if (dashboard && !signal.aborted) await once(signal, 'abort');
}

function hasGoneWell({ runs, nightfall }: Tour): boolean {
  return runs.every((run) => run.result === 'succeeded') && nightfall?.night.status === 'succeeded';
}

async function leaveQuestion(api: Client, signal: AbortSignal): Promise<void> {
  const { id } = await api.submit({ prompt: OPEN_REQUEST });
  for await (const _ of api.events(id, { signal }));
}

function whatNext({ shop, home }: Demo, { keep, live, dashboard }: DemoOptions & { dashboard?: string }): string {
  const lookAround = `Look around: BURNISH_HOME=${home} burnish show --repo ${shop}`;
  if (!dashboard) {
    return keep
      ? lookAround
      : 'The copy is deleted; --keep keeps it, and --serve shows it in the dashboard.\n' +
          'For your own repository: burnish init, then burnish run "REQUEST".';
  }
  return [
    ...(keep ? [lookAround] : []),
    `Dashboard: ${paint('bold', dashboard)}`,
    ...(live ? [] : ['One more run waits there for your answer. Requests of your own need a model: add --live.']),
    `Ctrl-C stops the demo${keep ? '' : ', and deletes the copy'}.`,
  ].join('\n');
}

/** Makes a repository of the example shop. Its settings name no checks, so the demo shows them detected. */
async function copyShop(folder: string, settings: Partial<Settings>): Promise<void> {
  await cp(packageFile('examples', 'shop'), folder, { recursive: true });
  const git = gitIn(folder);
  await git.text(['init', '--quiet', '--initial-branch=main']);
  await git.text(['add', '--all', '--force']);
  await git.text(['commit', '--quiet', '--message=Open the shop']);
  await writeFile(path.join(folder, SETTINGS_FILE), JSON.stringify(settings, null, 2));
}
