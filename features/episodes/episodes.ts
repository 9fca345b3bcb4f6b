// A server's open episodes. Trainers drop episodes without a word, so those left idle expire, or give way to new ones.
import { isDeepStrictEqual } from 'node:util';
import { Problem, shuttingDown } from '../../config/problem.ts';
import { plural } from '../../config/words.ts';
import { hasFleet } from '../../jobs/fleet/ask.ts';
import { newId } from '../../store/ids.ts';
import { createTurns, type InTurn } from '../../workspace/git/locks.ts';
import type { FoundTask } from '../evals/tasks/find.ts';
import { type Episode, openEpisode } from './episode.ts';
import { openOnFleet } from './on-fleet.ts';
import type { Calls, StepResult } from './shapes.ts';

interface Entry {
  id: string;
  repositoryId: number;
  idleMinutes: number;
  episode: Promise<Episode>;
  ending: AbortController;
  inTurn: InTurn;
  /** The requests that are under way or waiting. It is idle while there is none. */
  requests: number;
  usedAt: number;
  expiry?: NodeJS.Timeout;
}

/** What is remembered of an episode that has ended. */
interface Ended {
  problem: Problem;
  last?: { calls: Calls; result: StepResult };
}

/** An episode that has been idle for less keeps its place, however many others wait. */
const GRACE_MS = 60_000;
const MOST_REMEMBERED = 1000;

export type Episodes = ReturnType<typeof createEpisodes>;

export function createEpisodes() {
  const open = new Map<string, Entry>();
  const ended = new Map<string, Ended>();
  const closing = new Set<Promise<void>>();
  let isClosed = false;

  /** Breaks off any step, and resolves when all is cleared away. */
  async function end(entry: Entry, how: Ended): Promise<void> {
    if (!open.delete(entry.id)) return;
    ended.set(entry.id, how);
    const [oldest = ''] = ended.keys();
    if (ended.size > MOST_REMEMBERED) ended.delete(oldest);
    clearTimeout(entry.expiry);
    entry.ending.abort(how.problem);
    const close = async () => (await entry.episode.catch(() => undefined))?.close();
    const closed = entry.inTurn(close).catch(console.error);
    closing.add(closed);
    await closed;
    closing.delete(closed);
  }

  const drop = (entry: Entry, why: string) =>
    end(entry, { problem: new Problem('not-found', `Episode ${entry.id} ${why} Open another.`) });

  /** The requests for one episode take turns. */
  async function serve<T>(entry: Entry, work: (episode: Episode) => Promise<T>): Promise<T> {
    const { signal } = entry.ending;
    clearTimeout(entry.expiry);
    entry.requests++;
    try {
      return await entry.inTurn(async () => work(await entry.episode));
    } catch (error) {
      throw signal.reason ?? error;
    } finally {
      entry.usedAt = performance.now();
      if (--entry.requests === 0 && !signal.aborted) {
        const why = `expired after ${plural(entry.idleMinutes, 'minute')} without a step (episodes.idleMinutes).`;
        entry.expiry = setTimeout(() => drop(entry, why), entry.idleMinutes * 60_000).unref();
      }
    }
  }

  function makeRoom(repositoryId: number, mostOpen: number): void {
    const own = [...open.values()].filter((entry) => entry.repositoryId === repositoryId);
    if (own.length < mostOpen) return;
    const [idlest] = own.filter(({ requests }) => requests === 0).sort((a, b) => a.usedAt - b.usedAt);
    const waitMs = GRACE_MS - (idlest ? performance.now() - idlest.usedAt : 0);
    if (idlest && waitMs <= 0) {
      return void drop(idlest, 'was idle longest, and gave way to a new one (episodes.mostOpen).');
    }
    throw new Problem(
      'too-many',
      `The limit of ${plural(mostOpen, 'open episode')} is reached. End one with DELETE, wait until one has been idle for a minute, or raise episodes.mostOpen in burnish.json.`,
      { retryAfterSeconds: Math.ceil(waitMs / 1000) },
    );
  }

  function endedAs(id: string): Ended {
    const known = ended.get(id);
    if (known) return known;
    throw new Problem('not-found', `There is no episode ${id}. Episodes end with their server. Open another.`);
  }

  /** The last step may be sent again by a trainer that lost the answer. */
  function repeat(id: string, calls: Calls): StepResult {
    const { last, problem } = endedAs(id);
    if (last && isDeepStrictEqual(last.calls, calls)) return last.result;
    throw problem;
  }

  return {
    async open(found: FoundTask, model?: string) {
      if (isClosed) throw shuttingDown();
      const { repository, settings } = found.project;
      const { mostOpen, idleMinutes } = settings.episodes;
      makeRoom(repository.id, mostOpen);
      const [id, ending] = [newId(), new AbortController()];
      const options = { id, model, signal: ending.signal };
      const episode = hasFleet(found.project).then((isRemote) =>
        (isRemote ? openOnFleet : openEpisode)(found, options),
      );
      const use = { inTurn: createTurns(), requests: 0, usedAt: 0 };
      const entry: Entry = { id, repositoryId: repository.id, idleMinutes, episode, ending, ...use };
      open.set(id, entry);
      try {
        return await serve(entry, async ({ opening }) => ({ id, ...opening }));
      } catch (error) {
        await drop(entry, 'could not be opened.');
        throw error;
      }
    },

    async step(id: string, calls: Calls): Promise<StepResult> {
      const entry = open.get(id);
      if (!entry) return repeat(id, calls);
      return serve(entry, async (episode) => {
        if (!open.has(id)) return repeat(id, calls);
        const result = await episode.step(calls);
        if (result.done) {
          const problem = new Problem('conflict', `Episode ${id} is done, with ${result.reward}. Open another.`);
          void end(entry, { problem, last: { calls, result } });
        }
        return result;
      });
    },

    /** Gives its reward, if it was done already. */
    async end(id: string): Promise<number | null> {
      const entry = open.get(id);
      if (!entry) return endedAs(id).last?.result.reward ?? null;
      await drop(entry, 'was deleted.');
      return null;
    },

    async close(): Promise<void> {
      isClosed = true;
      const problem = new Problem('unavailable', 'The server is shutting down. Open another episode once it is back.');
      await Promise.all([...closing, ...[...open.values()].map((entry) => end(entry, { problem }))]);
    },
  };
}
