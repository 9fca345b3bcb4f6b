import { writeFileSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import type { Run } from '../../shapes/run.ts';
import type { Span } from '../../shapes/span.ts';
import { type BenchServer, serve } from '../server.ts';
import { scratchFolder } from '../support.ts';
import type { Call, Play, ScriptedModel } from './scripted-model.ts';
import type { Action } from './workload.ts';

export const AT_ONCE = 8;
export const FINISH: Call = ['finish', { summary: 'Add comments' }];

/** The built server, on a new data folder. */
export async function startBurnish(repo: string, model: ScriptedModel) {
  const home = scratchFolder();
  const server = await serve({
    home,
    roots: [repo],
    flags: ['--concurrency', String(AT_ONCE)],
    env: { HOME: scratchFolder() },
    stderr: 'inherit',
  });

  return {
    async run(actions: Action[], start?: Play['start']): Promise<Play> {
      const play = model.add([...actions.map(toCall), FINISH], start);
      await playThrough(server, play);
      return play;
    },

    peakMegabytes: server.peakMegabytes,

    storedBytes(): number {
      const db = new Sqlite(path.join(home, 'burnish.db'), { readonly: true });
      const read = (name: string) => Number(db.pragma(name, { simple: true }));
      const bytes = (read('page_count') - read('freelist_count')) * read('page_size');
      db.close();
      return bytes;
    },

    stop: server.stop,
  };
}

/** Carries a request to its commit while following its events, as a user's client would. Gives the run's id. */
export async function playThrough(server: BenchServer, { tag }: Play): Promise<string> {
  const send = (route: string, body?: object) => server.send(`/v1/requests${route}`, body);
  const { id } = (await (await send('', { prompt: `Add the comments of ${tag}` })).json()) as Run;
  await (await send(`/${id}/events`)).text();

  const { status, reason } = (await (await send(`/${id}`)).json()) as Run;
  const { spans } = (await (await send(`/${id}/trace`)).json()) as { spans: Span[] };
  const failed = spans.find((span) => span.errorClass);
  if (status !== 'succeeded' || failed) throw new Error(`The run went wrong: ${reason ?? JSON.stringify(failed)}`);
  return id;
}

/** Settings are read anew for each run. */
export function configure(repo: string, model: ScriptedModel, coder: object = {}): void {
  const settings = {
    models: { coder: { name: 'openai:scripted', baseUrl: `${model.url}/v1`, ...coder } },
    checks: { test: 'true' },
    limits: { steps: 1000, tokens: 1e9 },
  };
  writeFileSync(path.join(repo, 'burnish.json'), JSON.stringify(settings));
}

export function toCall(action: Action): Call {
  if (action.kind === 'read') return ['read_range', { path: action.file }];
  if (action.kind === 'grep') return ['grep', { query: action.query }];
  return ['str_replace', { path: action.file, old: action.old, new: action.new }];
}
